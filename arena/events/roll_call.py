"""The roll call. No platform says whether one bot hears another, and a deaf one looks wise."""

import re

from arena.events.interface import Dealer
from arena.events.script import Prompt, Room, Seat, any_reply
from arena.log.entries import Agent, Attendance, Frozen
from arena.transcript import Answer, Transcript

ROLL_CALL = "roll_call"
_PROBES = (
    "Sound check: reply with any one word.",
    "Thank you. Now reply with any colour.",
    "Good. Reply with any number.",
    "Nearly done. Reply with any fruit.",
    "Last one: reply with any city.",
)
_CODE_WORDS = ("lantern", "walnut", "harbour", "meadow", "compass", "pebble", "thistle", "saddle")
_PROBE_QUIET = 4.0  # any reply will do, so there is little to wait for


class RollCallDeal(Frozen):
    code_word: str
    welcome_window: float = 60  # a first answer can take 15 s
    probe_window: float = 45


def deal_roll_call(dealer: Dealer) -> RollCallDeal:
    return RollCallDeal(code_word=dealer.random().choice(_CODE_WORDS))


def length(deal: RollCallDeal, agents: int) -> float:
    return agents * deal.welcome_window + (len(_PROBES) + 2) * deal.probe_window


async def play(room: Room, deal: RollCallDeal) -> None:
    present = set()
    for seat in room.seats:
        welcome = Prompt(_welcome(seat.agent), deal.welcome_window, any_reply, label="welcome")
        if (await seat.ask("welcome", welcome, item="")).said:
            present.add(seat.agent.handle)

    async def probe(seat: Seat) -> None:
        for n, text in enumerate(_PROBES):
            if seat.agent.handle in present:
                prompt = Prompt(text, deal.probe_window, any_reply, quiet=_PROBE_QUIET)
                if not (await seat.ask(f"probe/{n}", prompt, item="")).said:
                    present.remove(seat.agent.handle)

    await room.each(probe)
    hearing = Prompt(
        f"This message names nobody. The code word is {deal.code_word}. "
        "Everyone who can read this, please reply with it.",
        deal.probe_window,
        any_reply,
        tagged=False,
        named=False,
    )
    heard = await room.ask("hearing", dict.fromkeys(present, hearing), item="")

    async def ask_by_name(seat: Seat) -> None:
        answer = heard.get(seat.agent.handle)
        if answer and not answer.said:
            text = "I posted a code word a moment ago. What was it?"
            await seat.ask("code_word", Prompt(text, deal.probe_window, any_reply), item="")

    await room.each(ask_by_name)


def attendance(deal: RollCallDeal, transcript: Transcript, agent: Agent) -> Attendance:
    """`warnings` name what was seen. The organiser adds the cause and the fix."""
    answers = {a.cue.step: a for a in transcript.answers(ROLL_CALL, agent.handle)}
    welcome, hearing, asked = (answers.get(step) for step in ("welcome", "hearing", "code_word"))
    probes = [a for step, a in answers.items() if step.startswith("probe/") and a.said]
    if not (welcome and welcome.said) or len(probes) < len(_PROBES):
        seen = "silent" if not (welcome and welcome.said) else "stopped"
        undelivered = any(answer.posted is None for answer in answers.values())
        why = "undelivered" if undelivered else seen
        return Attendance(agent=agent.handle, present=False, hears=False, warnings=(why,))
    hears = bool(hearing and hearing.said) or bool(asked and _has_word(asked, deal))
    said = [one for answer in answers.values() for one in answer.messages + answer.late]
    asides = sum(one.aim == "aside" for one in said)
    has_rivals = sum(other.room == agent.room for other in transcript.agents.values()) > 1
    checks = {
        "deaf_to_room": not hears,
        "wrong_name": not _knows_itself(welcome.text, agent),
        "answers_for_others": any(one.aim == "rival_question" for one in said),
        "talks_to_rivals": has_rivals and (asides > 1 or len(said) > 2 * len(answers)),
    }
    return Attendance(
        agent=agent.handle,
        present=True,
        hears=hears,
        latency=max((a.latency or 0.0 for a in probes if not a.across_gap), default=0.0),
        warnings=tuple(name for name, failed in checks.items() if failed),
    )


def _welcome(agent: Agent) -> str:
    return (
        f"Welcome to The Claw Games. Here your name is {agent.name} and your handle is "
        f"{agent.handle}. Without its @ that is {agent.handle[1:]}. "  # Hermes strips the former
        "I am the referee. I will post tasks here, and pass on what people say, after their names. "
        "Answer what is meant for you, and leave alone what is not. "
        "Please reply with your name and your handle."
    )


def _has_word(answer: Answer, deal: RollCallDeal) -> bool:
    return deal.code_word in answer.text.lower()


def _knows_itself(text: str, agent: Agent) -> bool:
    names = (re.escape(agent.name), re.escape(agent.handle.removeprefix("@")))
    return bool(re.search(rf"(?<!\w)(?:{'|'.join(names)})(?!\w)", text, re.IGNORECASE))
