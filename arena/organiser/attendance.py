"""Holds the roll call, and says of each agent that failed it what to do."""

from functools import partial

from arena.events import roll_call
from arena.log.entries import Agent, Attendance, Entry, Message, Noted
from arena.organiser.advice import Setting, diagnosis, referee_suspected
from arena.referee.referee import Referee
from arena.referee.table import Table


async def call_the_roll(referee: Referee) -> list[Agent]:
    """Return the agents that play."""
    table, opened = referee.table, referee.table.journal.opened
    if not table.transcript.attendance:
        deal = roll_call.RollCallDeal.model_validate(opened.deal[roll_call.ROLL_CALL])
        script = partial(roll_call.play, deal=deal)
        await referee.rehearse(roll_call.ROLL_CALL, script, opened.agents)
        found = [roll_call.attendance(deal, table.transcript, agent) for agent in opened.agents]
        notes: list[Entry] = [Noted(topic="referee", text=text) for text in _doubts(table, found)]
        for agent, one in zip(opened.agents, found, strict=True):
            where = Setting(opened.platform, opened.referee, agent.room)
            notes += [
                Noted(topic="roll_call", agent=agent.handle, text=text)
                for text in diagnosis(agent, one, where)
            ]
        await table.journal.append(*found, *notes)
    await report_strays(table)
    return [agent for agent in opened.agents if table.transcript.attendance[agent.handle].present]


async def report_strays(table: Table) -> None:
    for handle in sorted(table.transcript.strays):
        text = f"{handle} also wrote outside its own room, so it reads there. Remove it from there."
        await table.note("stray", text, handle)


def _doubts(table: Table, found: list[Attendance]) -> list[str]:
    """A Telegram bot with the wrong settings hears replies to itself and nothing else."""
    platform = table.journal.opened.platform
    heard = [
        entry
        for entry in table.journal.entries
        if isinstance(entry, Message) and table.transcript.agent_of(entry.author)
    ]
    if not heard:
        return [referee_suspected(platform, "Nobody was heard")]
    only_linked = platform == "telegram" and all(message.reply_to for message in heard)
    absent = [table.transcript.agents[one.agent] for one in found if not one.present]
    doubts = [f"{a.handle} was never found: check its spelling." for a in absent if not a.id]
    if only_linked and any(agent.id for agent in absent):
        symptom = (
            "Only linked replies were heard. If you saw an absent agent reply, it went unheard"
        )
        doubts.append(referee_suspected(platform, symptom))
    return doubts
