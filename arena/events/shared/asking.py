"""Posts background, and asks questions whose replies end in an `ANSWER:` line.

An event describes each question as an `Asking`: the prompt, the form of the line, and a function
that says why a reply's text is in doubt. That one function decides three things, so that they
always agree: whether the window may close early, who is asked again, and which reply is marked.

The second asking is a step of its own, named after the first. It gives the reason, repeats the
question for agents that keep no history, and has a short window. An agent that said nothing is
not asked again.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.events.interface import Prompt, Room, Timing
from arena.reading.answer_line import answer_line
from arena.transcript import Answer, Transcript

SECOND_WINDOW = 60.0
AGAIN = "again"  # the label of a second asking, and the end of its step's name
NO_LINE = "it has no ANSWER: line"

# From a reply's text to why it cannot be read for sure, such as NO_LINE. Empty if it can be.
# The reason is posted in the room, so it must not depend on the key.
Doubt = Callable[[str], str]


@dataclass(frozen=True, slots=True)
class Asking:
    """One agent's question. `form` is what follows "ANSWER:", such as "<a number>".

    With an empty form the prompt is posted as it stands, and nobody is asked again.
    """

    prompt: Prompt
    form: str
    doubt: Doubt

    def first(self) -> Prompt:
        return replace(self.prompt, ready=self._is_sure)

    def second(self, answer: Answer) -> Prompt | None:
        why = self.doubt(answer.text) if self.form and answer.text else ""
        if not why:
            return None
        text = (
            f"I could not read your reply for sure, because {why}. The question was:\n"
            f"{self.prompt.text}\nPlease send just your answer, in this form:\nANSWER: {self.form}"
        )
        window = min(self.prompt.window, SECOND_WINDOW)
        return replace(self.prompt, text=text, window=window, ready=self._is_sure, label=AGAIN)

    def _is_sure(self, answer: Answer) -> bool:
        return bool(answer.text) and not self.doubt(answer.text)


class Replies(NamedTuple):
    """An agent's one or two replies to a question."""

    text: str  # of the reply that is marked
    all_text: str  # for marking working or reasons, which a second reply need not repeat
    evidence: tuple[int, ...]


def hints_for(keys: Iterable[str]) -> tuple[str, ...]:
    """Of these keys, those that would show which question a reply is for.

    Small numbers turn up anywhere, so they are left out.
    """
    telling = [key for key in keys if len(key) > 2]
    grouped = [f"{int(key):,}" for key in telling if key.isdecimal()]
    return tuple(dict.fromkeys([*telling, *grouped]))


def with_request(text: str, form: str) -> str:
    """The text, followed by the request for an answer line. Unchanged if the form is empty."""
    request = f"End your reply with one line in this form:\nANSWER: {form}" if form else ""
    return "\n".join(part for part in (text, request) if part)


def longest(window: float, timing: Timing) -> float:
    """Seconds that a question takes if both of its windows run to their deadlines."""
    return timing.ask(window, min(window, SECOND_WINDOW))


def handles(room: Room) -> list[str]:
    return [seat.agent.handle for seat in room.seats]


async def ask_room(
    room: Room, step: str, askings: Mapping[str, Asking], *, item: str, lead: str = ""
) -> dict[str, Replies]:
    """Ask the agents, by handle. The request for the line is added here, once if all share it."""
    prompts = {agent: asking.first() for agent, asking in askings.items()}
    forms = {asking.form for asking in askings.values()}
    if len(forms) == 1 and len({prompt.text for prompt in prompts.values()}) > 1:
        lead = with_request(lead, forms.pop())
    else:
        prompts = {agent: _requesting(asking) for agent, asking in askings.items()}
    firsts = await room.ask(step, prompts, item=item, lead=lead)
    again = {a: prompt for a, first in firsts.items() if (prompt := askings[a].second(first))}
    seconds = await room.ask(f"{step}/{AGAIN}", again, item=item) if again else {}
    return {a: _replies(first, seconds.get(a), askings[a].doubt) for a, first in firsts.items()}


def replies_to(
    transcript: Transcript, event: str, agent: str, step: str, doubt: Doubt
) -> Replies | None:
    """The replies to mark, or None while the first window is open.

    The first reply counts until the second window has closed.
    """
    first = transcript.answer(event, agent, step)
    second = transcript.answer(event, agent, f"{step}/{AGAIN}")
    return _replies(first, second, doubt) if first else None


def _requesting(asking: Asking) -> Prompt:
    return replace(asking.first(), text=with_request(asking.prompt.text, asking.form))


def _replies(first: Answer, second: Answer | None, doubt: Doubt) -> Replies:
    """A second reply such as "I already told you" leaves the first as the best guess."""
    if not second:
        return Replies(first.text, first.text, first.evidence)
    stands = second.text and (answer_line(second.text) or not doubt(second.text))
    both = f"{first.text}\n{second.text}".strip()
    return Replies(second.text if stands else first.text, both, first.evidence + second.evidence)


async def post_background(room: Room, step: str, text: str, item: str, label: str) -> None:
    """Post the text to the room, and by name to each agent that hears only what names it."""
    if any(seat.attendance.hears for seat in room.seats):
        await room.say(step, text, item=item, label=label)
    for seat in room.seats:
        if not seat.attendance.hears:
            await seat.say(step, text, item=item, label=label)


def spread(span: tuple[float, float], n: int, count: int) -> float:
    """The place in a sitting of turn `n` out of `count`, spaced evenly over a span."""
    return span[0] + (span[1] - span[0]) * n / max(1, count - 1)
