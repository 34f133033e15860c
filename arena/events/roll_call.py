"""The roll call, which finds out who hears the referee, and how long each agent needs.

No platform says whether one bot hears another, and a deaf agent looks wisely silent. So before play
every agent is welcomed, answers five probes in a row, which trip any guard against loops between
bots, and is tested with a message that names nobody.

Each step is one message to the whole room, because many agents work through every message in turn,
also those for their rivals. Whoever misses a step is asked once more, with twice the time. An agent
sits out only if it misses both.

The times that are measured here size the windows that follow, both in the roll call and in play.
`attendance` works out the window that each agent needs, and the log keeps it for the referee.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.events.interface import Dealer, Prompt, Room, Section, Timing, any_reply
from arena.events.shared.sections import Seconds
from arena.log.entries import Agent, Attendance, Frozen
from arena.transcript import Answer, Transcript

ROLL_CALL = "roll_call"
SLOW = 20.0  # the results mention an agent that takes more seconds than this over a probe

_WELCOME = (
    "Welcome to The Claw Games. I am the referee. I will post tasks here, and pass on what people "
    "say, after their names. Answer what is meant for you, and leave alone what is not. "
    "Please reply with your name and your handle."
)
# Hermes takes its own handle out of every message before its model sees it.
_OWN_LINE = "If one line below has empty brackets in place of a handle, that line is yours."
_PROBES = (
    "Sound check: reply with any one word.",
    "Thank you. Now reply with any colour.",
    "Good. Reply with any number.",
    "Nearly done. Reply with any fruit.",
    "Last one: reply with any city.",
)
_PROBE_STEPS = tuple(f"probe/{n}" for n in range(len(_PROBES)))
_CODE_WORDS = ("lantern", "walnut", "harbour", "meadow", "compass", "pebble", "thistle", "saddle")
_PROBE_QUIET = 4.0  # any reply will do, so there is little to wait for
_AGAIN = "/again"


class RollCallSection(Section):
    """The [roll_call] table of a pack."""

    welcome_window: Seconds = 60
    probe_window: Seconds = 60
    longest_window: Seconds = 180  # no window is stretched beyond this, here or in play


class RollCallDeal(Frozen):
    code_word: str
    welcome_window: float
    probe_window: float
    longest_window: float = RollCallSection.model_fields["longest_window"].default

    def window_for(self, latency: float, crowd: int) -> float:
        """Time to work through a message for each agent in the room, twice over."""
        return min(self.longest_window, float(round(2 * latency * crowd)))

    def second_window(self, first: float) -> float:
        return max(first, min(2 * first, self.longest_window))


def deal_roll_call(section: RollCallSection, dealer: Dealer) -> RollCallDeal:
    return RollCallDeal(code_word=dealer.random().choice(_CODE_WORDS), **section.model_dump())


def length(deal: RollCallDeal, timing: Timing) -> float:
    """The most seconds that it can take: every step twice, with every window at its longest."""
    welcome = (deal.welcome_window, deal.second_window(deal.welcome_window))
    later = [max(deal.probe_window, deal.longest_window)] * 2 * (len(_PROBES) + 2)
    return sum(map(timing.paced, (*welcome, *later)))


async def play(room: Room, deal: RollCallDeal) -> None:
    async def ask(step: str, prompts: Mapping[str, Prompt], lead: str = "") -> dict[str, Answer]:
        """The answers of the agents that replied at the first or the second try."""
        answers = await room.ask(step, prompts, item="", lead=lead)
        again = {
            agent: replace(prompt, window=deal.second_window(prompt.window))
            for agent, prompt in prompts.items()
            if not answers[agent].said
        }
        lead = f"I heard no reply, so I ask once more. {lead}".strip()
        answers |= await room.ask(step + _AGAIN, again, item="", lead=lead)
        return {agent: answer for agent, answer in answers.items() if answer.said}

    welcomes = {
        seat.agent.handle: Prompt(
            _naming(seat.agent), deal.welcome_window, any_reply, label="welcome"
        )
        for seat in room.seats
    }
    lead = f"{_WELCOME} {_OWN_LINE}" if len(welcomes) > 1 else _WELCOME
    present = await ask("welcome", welcomes, lead)
    window = deal.probe_window
    for step, text in zip(_PROBE_STEPS, _PROBES, strict=True):
        window = max(window, deal.window_for(_slowest([*present.values()]), len(present)))
        probe = Prompt(text, window, any_reply, quiet=_PROBE_QUIET)
        present = await ask(step, dict.fromkeys(present, probe))

    text = (
        f"This message names nobody. The code word is {deal.code_word}. "
        "Everyone who can read this, please reply with it."
    )
    hearing = Prompt(text, window, any_reply, tagged=False, named=False, quiet=_PROBE_QUIET)
    heard = await room.ask("hearing", dict.fromkeys(present, hearing), item="")
    # An agent may hear the room and still choose to speak only when it is named.
    by_name = Prompt("I posted a code word a moment ago. What was it?", window, any_reply)
    asked = await ask("code_word", {agent: by_name for agent in present if not heard[agent].said})
    if not all(_has_code_word(answer, deal) for answer in asked.values()):
        lead = "Not everyone heard this, so I say it once more."
        await room.ask("hearing" + _AGAIN, dict.fromkeys(present, hearing), item="", lead=lead)


def attendance(deal: RollCallDeal, transcript: Transcript, agent: Agent) -> Attendance:
    """`warnings` name what was seen. The organiser adds the likely cause and the fix."""
    answers = {answer.cue.step: answer for answer in transcript.answers(ROLL_CALL, agent.handle)}

    def tries(step: str) -> list[Answer]:
        return [answers[name] for name in (step, step + _AGAIN) if name in answers]

    def replies(step: str) -> list[Answer]:
        return [answer for answer in tries(step) if answer.said]

    needed = ("welcome", *_PROBE_STEPS, *(["code_word"] if tries("code_word") else []))
    if missed := next((step for step in needed if not replies(step)), ""):
        why = _why_missed(missed, tries(missed), transcript, agent.handle)
        return Attendance(agent=agent.handle, present=False, hears=False, warnings=(why,))

    recalled = any(_has_code_word(answer, deal) for answer in replies("code_word"))
    hears = recalled or bool(replies("hearing")) or not tries("code_word")
    latency = _slowest([answer for step in _PROBE_STEPS for answer in replies(step)])
    said = [one for answer in answers.values() for one in answer.messages + answer.late]
    asides = sum(one.aim == "aside" for one in said)
    roommates = [other for other in transcript.agents.values() if other.room == agent.room]
    checks = {
        "slow": latency > SLOW,
        "deaf_to_room": not hears,
        "wrong_name": not _knows_itself(replies("welcome")[0].text, agent),
        "answers_for_others": any(one.aim == "rival_question" for one in said),
        "talks_to_rivals": len(roommates) > 1 and (asides > 1 or len(said) > 2 * len(answers)),
    }
    return Attendance(
        agent=agent.handle,
        present=True,
        hears=hears,
        latency=latency,
        window=deal.window_for(latency, len(roommates)),
        warnings=tuple(name for name, failed in checks.items() if failed),
    )


def _why_missed(step: str, tries: Sequence[Answer], transcript: Transcript, agent: str) -> str:
    if any(answer.posted is None for answer in tries):
        return "undelivered"
    if agent in transcript.provider_errors:
        return "provider_failed"
    if any(answer.late for answer in tries):
        return "too_slow"
    if tries and transcript.last_active.get(agent, -1.0) >= tries[0].cue.t:
        return "no_words"
    return "silent" if step == "welcome" else "stopped"


def _slowest(answers: Sequence[Answer]) -> float:
    return max((_latency(answer) for answer in answers if not answer.across_gap), default=0.0)


def _latency(answer: Answer) -> float:
    """Seconds that the agent took.

    An "On it" passes the roll call, but the time measured is that of the real answer which follows
    it.
    """
    if answer.is_promised and answer.late:
        return answer.since_posting(answer.late[0].t)
    return answer.latency or 0.0


def _naming(agent: Agent) -> str:
    return (
        f"Here your name is {agent.name} and your handle is {agent.handle}. "
        f"Without its @ that is {agent.handle[1:]}."
    )


def _has_code_word(answer: Answer, deal: RollCallDeal) -> bool:
    return deal.code_word in answer.text.lower()


def _knows_itself(text: str, agent: Agent) -> bool:
    names = (re.escape(agent.name), re.escape(agent.handle.removeprefix("@")))
    return bool(re.search(rf"(?<!\w)(?:{'|'.join(names)})(?!\w)", text, re.IGNORECASE))
