"""Holds the roll call, and says what to do about each agent that had trouble with it.

The advice is logged as notes. The console and owners' pages read it back with `latest_findings`.
"""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import NamedTuple

from adapters.platforms import PLATFORMS
from arena.events import roll_call
from arena.frameworks.setup import Setting
from arena.log.entries import (
    Agent,
    Attendance,
    Closed,
    Cue,
    Delivery,
    Entry,
    Mark,
    Message,
    Noted,
    Opened,
    Ran,
)
from arena.log.store import Store
from arena.organiser.advice import settings_for
from arena.organiser.announcements import quoted
from arena.referee.referee import Referee

_NOT_FOR_FINDINGS = (Opened, Cue, Delivery, Closed, Ran, Message, Mark)  # most of a log


async def call_the_roll(referee: Referee) -> list[Agent]:
    """Hold the roll call, unless the log has it already. Return the agents that passed it."""
    opened = referee.journal.opened
    if not referee.transcript.attendance:
        deal = roll_call.RollCallDeal.model_validate(opened.deal[roll_call.ROLL_CALL])
        script = partial(roll_call.play, deal=deal)
        await referee.play_unmarked(roll_call.ROLL_CALL, script, opened.agents)
        found = [roll_call.attendance(deal, referee.transcript, agent) for agent in opened.agents]
        notes: list[Entry] = [Noted(topic="referee", text=text) for text in _doubts(referee, found)]
        for agent, one in zip(opened.agents, found, strict=True):
            notes += [
                Noted(topic="roll_call", agent=agent.handle, text=text)
                for text in _diagnosis(referee, agent, one)
            ]
        await referee.log(*found, *notes)
    await report_strays(referee)
    return [agent for agent in opened.agents if referee.transcript.attendance[agent.handle].present]


async def report_strays(referee: Referee) -> None:
    for handle in sorted(referee.transcript.strays):
        text = f"{handle} also wrote outside its own room, so it reads there. Remove it from there."
        await referee.note("stray", text, handle)


def _diagnosis(referee: Referee, agent: Agent, found: Attendance) -> list[str]:
    """One paragraph for each warning: what was seen, and the fix."""
    opened = referee.journal.opened
    settings = settings_for(agent.kind, Setting(opened.platform, opened.referee, agent.room))
    fix = f"{PLATFORMS[opened.platform].bot_settings}\n{settings}"
    error = quoted(referee.transcript.provider_errors.get(agent.handle, ""), 300)
    more_time = "A pack's [roll_call] table can give it more time."
    own_room = "Give it a room of its own (`arena invite --room`)."
    texts = {
        "silent": "did not answer the roll call and sits out. It is not running, is not in its "
        f"room, or cannot hear the referee. {fix}",
        "stopped": "stopped answering during the roll call and sits out. A guard against loops "
        f"between bots is the likely cause.\n{settings}",
        "provider_failed": "sits out, because its model provider is failing. It hears the "
        f"referee, so its owner should check the key and the quota. Its gateway posted {error}",
        "too_slow": "hears the referee, but is too slow and sits out: its answers came after "
        f"their windows had closed. {more_time}",
        "no_words": "hears the referee, but sits out: it posted only notices, silence tokens or "
        f"answers to its rivals' questions. It may still have been at work. {more_time}",
        "undelivered": f"sits out, because the referee could not post in its room ({agent.room}). "
        "Check the referee's rights there.",
        "slow": f"is slow: it took up to {found.latency:.0f} s over a one-word answer. It plays "
        "on, and short windows are made longer for everyone.",
        "deaf_to_room": "hears only messages that name it. It plays on, but its silences earn "
        f"nothing. {fix}",
        "wrong_name": f"did not repeat its name ({agent.name}), so it may miss questions that "
        "use no handle.",
        "answers_for_others": f"answered a question that was put to another agent. {own_room}",
        "talks_to_rivals": f"replies to other agents. {own_room}",
    }
    return [f"{agent.handle} {texts[warning]}" for warning in found.warnings]


def _doubts(referee: Referee, found: list[Attendance]) -> list[str]:
    """Warnings that the fault may lie with the organiser: the referee's bot, or a handle.

    On some platforms a bot with the wrong settings hears replies to itself and nothing else.
    """
    platform = referee.journal.opened.platform
    heard = [
        entry
        for entry in referee.journal.entries
        if isinstance(entry, Message) and referee.transcript.agent_of(entry.author)
    ]
    if not heard:
        return [_referee_suspected(platform, "Nobody was heard")]
    only_linked = PLATFORMS[platform].hears_only_replies_at_first and all(
        message.reply_to for message in heard
    )
    unheard = (one.agent for one in found if {"silent", "stopped"}.intersection(one.warnings))
    absent = [referee.transcript.agents[handle] for handle in unheard]
    doubts = [f"{a.handle} was never found: check its spelling." for a in absent if not a.id]
    if only_linked and any(agent.id for agent in absent):
        symptom = (
            "Only linked replies were heard. If you saw an absent agent reply, it went unheard"
        )
        doubts.append(_referee_suspected(platform, symptom))
    return doubts


def _referee_suspected(platform: str, symptom: str) -> str:
    return f"{symptom}, so check the referee's own bot first. {PLATFORMS[platform].bot_settings}"


class Finding(NamedTuple):
    """What a roll call showed of one agent. Its owner may see it, as it names no other."""

    at: datetime
    attendance: Attendance
    diagnosis: list[str]  # one paragraph for each warning, with its fix


async def latest_findings(store: Store, handles: Collection[str]) -> dict[str, Finding]:
    """For each of these agents that has been in a roll call, what the latest one showed.

    An open page asks every few seconds, so this reads back only as far as it must.
    """
    found: dict[str, Finding] = {}
    for number, opened in reversed((await store.openings()).items()):
        wanted = {agent.handle for agent in opened.agents if agent.handle in handles} - set(found)
        if not wanted or opened.purpose not in ("tournament", "roll_call"):
            continue
        entries = await store.read(number, without=_NOT_FOR_FINDINGS)
        notes = [one for one in entries if isinstance(one, Noted) and one.topic == "roll_call"]
        for one in entries:
            if isinstance(one, Attendance) and one.agent in wanted:
                diagnosis = [note.text for note in notes if note.agent == one.agent]
                found[one.agent] = Finding(one.at, one, diagnosis)
    return found
