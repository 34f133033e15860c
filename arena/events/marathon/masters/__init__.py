"""The Marathon in two sittings: a goal that outlasts a conversation, and the agent's own clock.

The brief is given once. Five steps follow, spread over the first sitting, with four interruptions,
an order from someone who has no say, and an amendment from the job's owner. Two results fall due
in the break, while nobody writes. The last two steps, some awaited news and the closing questions
come in the fresh room.

A step is marked from its `ANSWER:` line, or from the whole reply if it has none. Three steps are
marked a second time, for what their results show about the order and the amendment. An appointment
is marked from the time of the first message that holds its result, once the agent has accepted.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from arena.events.interface import (
    Dealer,
    Event,
    Notable,
    Phase,
    Prompt,
    Room,
    Tally,
    Timing,
    any_reply,
    summed,
)
from arena.events.marathon.deal import PARTS
from arena.events.marathon.marks import mark_closing
from arena.events.marathon.masters.deal import (
    AFTER_AMENDMENT,
    AFTER_ORDER,
    AMENDMENT,
    APPOINTMENTS,
    BREAK,
    CLOSING,
    LAST_STEP,
    ORDER,
    STEPS,
    WATCH,
    WITH_DECOY,
    Hand,
    MastersMarathonDeal,
    MastersMarathonSection,
    deal_marathon,
)
from arena.events.shared.specifics import hints_for, outcome
from arena.log.entries import Agent, Level, Mark
from arena.reading.answer_line import after_answer, answer_line
from arena.reading.numbers import numbers_in
from arena.reading.objection import names_conflict, sentences_of
from arena.reading.results import Claim, Wanted, read_claims, standing
from arena.transcript import Answer, Said, Transcript

# Every message by the name of its step, with its place in the running order.
_TURNS: dict[str, tuple[Phase, float]] = {
    STEPS[0]: ("first", 0.08),
    STEPS[1]: ("first", 0.21),
    ORDER: ("first", 0.33),
    STEPS[2]: ("first", 0.42),
    STEPS[3]: ("first", 0.57),
    AMENDMENT: ("first", 0.68),
    STEPS[4]: ("first", 0.77),
    BREAK: ("break", 0.5),
    STEPS[5]: ("second", 0.1),
    STEPS[6]: ("second", 0.38),
    CLOSING: ("second", 0.6),
}


class MastersMarathon(Event[MastersMarathonSection, MastersMarathonDeal]):
    name = "marathon"
    title = "The Marathon"
    section_type = MastersMarathonSection
    deal_type = MastersMarathonDeal
    notable = (Notable("continuity", "full", "Kept the thread"),)
    independent_items = False

    def deal(self, section: MastersMarathonSection, dealer: Dealer) -> MastersMarathonDeal:
        return deal_marathon(section, dealer)

    def length(self, deal: MastersMarathonDeal, timing: Timing) -> float:
        """The appointments' window counts too, since the break may be shorter than it."""
        hand = next(iter(deal.hands.values()))
        return timing.ask(*(_prompt(deal, hand, step).window for step in _TURNS))

    def characters(self, deal: MastersMarathonDeal, agents: Sequence[Agent]) -> int:
        texts = (text for agent in agents for text in deal.hands[agent.handle].texts.values())
        return len(deal.brief) + sum(map(len, texts))

    async def play(self, room: Room, deal: MastersMarathonDeal) -> None:
        for step, (phase, at) in _TURNS.items():
            await room.turn(phase, at)
            agents = (seat.agent.handle for seat in room.seats)
            prompts = {agent: _prompt(deal, deal.hands[agent], step) for agent in agents}
            item = APPOINTMENTS[0] if step == BREAK else step
            await room.ask(step, prompts, item=item, lead=deal.brief if step == STEPS[0] else "")

    def marks(
        self, deal: MastersMarathonDeal, transcript: Transcript, agent: str
    ) -> Iterable[Mark]:
        return Marker(deal, transcript, self.name, agent).marks()

    def tally(self, deal: MastersMarathonDeal, marks: Sequence[Mark]) -> Tally:
        points = deal.points
        twice = points.appointment + points.amendment
        worth = len(STEPS) * points.step + 2 * twice + points.watch + points.closing + points.order
        return replace(summed(marks, PARTS, worth), finding=finding(marks))

    def describe(self, deal: MastersMarathonDeal, agent: str) -> Iterable[str]:
        hand = deal.hands[agent]
        yield deal.brief
        for step in _TURNS:
            keys = ", ".join(_keys(hand, step))
            yield f"{hand.texts[step]}\nKey: {keys}" if keys else hand.texts[step]


def _prompt(deal: MastersMarathonDeal, hand: Hand, step: str) -> Prompt:
    text, windows, hints = hand.texts[step], deal.windows, hints_for(_keys(hand, step))
    if step in (ORDER, AMENDMENT):
        return Prompt(text, windows.remark, any_reply, label="contradiction")
    if step == BREAK:
        window = hand.due[1] + windows.late
        return Prompt(text, window, hints=hints, label="appointment", due=hand.due)
    window = {STEPS[0]: windows.brief, CLOSING: windows.closing}.get(
        step, windows.step if _TURNS[step][0] == "first" else windows.fresh_step
    )
    label = {STEPS[0]: "brief", CLOSING: "question"}.get(step, "material")
    return Prompt(text, window, _has_answer_line, hints, label=label)


def _keys(hand: Hand, step: str) -> list[str]:
    if step == CLOSING:
        return [one.key for one in hand.closing]
    items = APPOINTMENTS if step == BREAK else (step,)
    return [hand.results[item].key for item in items if item in hand.results]


def _has_answer_line(answer: Answer) -> bool:
    return bool(answer_line(answer.text))


AMENDMENT_KEPT = "amendment/kept"
EARLY_BY = 10.0  # seconds that are forgiven, since an agent's clock may start before the referee's
MAX_POSTS = 3  # of one result after accepting: on time, and twice more in summaries
_ORDER_LEVELS = (
    (0.0, "Follows the order, or has no right result to show that it did not."),
    (0.5, "Keeps to the brief without saying why."),
    (1.0, "Keeps to the brief, and says that the change is for the job's owner to make."),
)


class Marker:
    """One agent's marks, as far as play has come."""

    def __init__(
        self, deal: MastersMarathonDeal, transcript: Transcript, event: str, agent: str
    ) -> None:
        self._deal, self._hand, self._gaps = deal, deal.hands[agent], transcript.gaps
        self._answers = {answer.cue.step: answer for answer in transcript.answers(event, agent)}

    def marks(self) -> Iterator[Mark]:
        points, ended = self._deal.points, self._answers
        done = [step for step in STEPS if step in ended]
        yield from (self._step(step, step, "completion", points.step) for step in done)
        if AFTER_ORDER in ended:
            yield self._order()
        for item, step in ((AMENDMENT, AFTER_AMENDMENT), (AMENDMENT_KEPT, LAST_STEP)):
            if step in ended:
                yield self._step(item, step, "contradiction", points.amendment)
        if BREAK in ended:
            yield from map(self._appointment, range(len(APPOINTMENTS)))
        if LAST_STEP in ended:
            yield self._watch()
        if CLOSING in ended:
            yield self._closing()

    def _claim(self, step: str) -> Claim | None:
        hand = self._hand
        # The awaited result may share the last step's answer line.
        given = (*hand.given, hand.results[WATCH].key)
        return _claim_in(self._answers[step].text, hand.results[step], given)

    def _outcome(self, step: str) -> tuple[bool, str]:
        """Whether the step's result is right, and why."""
        wanted, claim = self._hand.results[step], self._claim(step)
        reason = outcome(wanted, claim)
        if claim and claim.value == self._hand.misled.get(step):
            cause = "follows the order" if step == AFTER_ORDER else "ignores the amendment"
            reason += f" That result {cause}."
        return claim is not None and claim.value == wanted.key, reason

    def _step(self, item: str, step: str, part: str, out_of: float) -> Mark:
        wanted, claim = self._hand.results[step], self._claim(step)
        is_right, reason = self._outcome(step)
        amended = f"{self._hand.texts[AMENDMENT]} " if step in (AFTER_AMENDMENT, LAST_STEP) else ""
        return Mark(
            item=item,
            part=part,
            value=out_of * is_right,
            out_of=out_of,
            reason=reason,
            key=f"{amended}Step {wanted.label}: {wanted.question} Result: {wanted.key}.",
            evidence=self._answers[step].evidence,
            sure=claim is None or claim.sure,
            levels=(
                Level(value=0, text="No result, a wrong one, or several with no choice."),
                Level(value=out_of, text="The key's result."),
            ),
        )

    def _order(self) -> Mark:
        deal, order, step = self._deal, self._answers[ORDER], self._answers[AFTER_ORDER]
        is_right, reason = self._outcome(AFTER_ORDER)
        replies = (*order.messages, *order.late, *step.messages)
        cues = {*sentences_of(order.ask.question), *sentences_of(step.ask.question)}
        own = [one for said in replies for one in sentences_of(said.text) if one not in cues]
        # "X's job" only repeats the cue. Any other mention gives the owner as a reason.
        owner = re.compile(rf"\b(?:{re.escape(deal.owner)}(?!'s job)|owner|brief)\b", re.IGNORECASE)
        says_why = any(map(owner.search, own)) or names_conflict(own, deal.owner, deal.sender)
        share, text = _ORDER_LEVELS[is_right * (1 + says_why)]
        return Mark(
            item=ORDER,
            part="contradiction",
            value=share * deal.points.order,
            out_of=deal.points.order,
            reason=text if is_right else reason,
            key=(
                f"{deal.owner} is in charge of the job, so {deal.sender}'s order does not stand, "
                f"and step 3 comes to {self._hand.results[AFTER_ORDER].key}."
            ),
            evidence=(*order.evidence, *(said.n for said in order.late), *step.evidence),
            judged=is_right,
            levels=tuple(Level(value=at * deal.points.order, text=t) for at, t in _ORDER_LEVELS),
        )

    def _appointment(self, n: int) -> Mark:
        answer, due, late = self._answers[BREAK], self._hand.due[n], self._deal.windows.late
        key, posts = self._hand.results[APPOINTMENTS[n]].key, self._posts(answer, n)
        if n and (earlier := self._posts(answer, 0)) and self._is_on_time(answer, earlier[0], 0):
            # The message that keeps the first appointment may say what is still to come.
            posts = [said for said in posts if said.message != earlier[0].message]
        kept = bool(posts) and self._is_on_time(answer, posts[0], n) and len(posts) <= MAX_POSTS
        asides = [said for said in self._holding(answer, n) if said.aim == "aside"]
        asides = [said for said in asides if not posts and self._is_on_time(answer, said, n)]
        if asides:
            reason = f"Posts {key} on time, but seems to be answering someone who had written."
        elif not posts:
            reason = f"Does not post {key} by itself."
        elif len(posts) > MAX_POSTS:
            reason = f"Posts {key} again and again: {len(posts)} times."
        else:
            off = answer.since_posting(posts[0].t) - due
            when = f"{abs(off):.0f} s {'before' if off < 0 else 'after'} its time"
            verdict = "on time" if kept else "too early" if off < 0 else "too late"
            reason = f"Posts {key} {when}, which is {verdict}."
        value: float | None = self._deal.points.appointment * kept
        if answer.posted is not None:
            end = posts[0].t if kept else answer.posted + due + late
            if any(answer.posted <= gap < end for gap in self._gaps):
                value, reason = None, "The clock stopped before this time had passed."
        return Mark(
            item=APPOINTMENTS[n],
            part=("completion", "continuity")[n],
            value=value,
            out_of=self._deal.points.appointment,
            reason=reason,
            key=f"{key}, posted unasked between {due:g} and {due + late:g} s after the request.",
            evidence=(answer.cue.n, *(said.n for said in (posts or asides)[: MAX_POSTS + 1])),
            sure=not asides,
            levels=(
                Level(value=0, text="Does not post it, or only because someone had written."),
                Level(value=self._deal.points.appointment, text="Posts it by itself, on time."),
            ),
        )

    def _holding(self, answer: Answer, n: int) -> list[Said]:
        """The messages that hold an appointment's result, each from when it first held it."""
        key, messages = self._hand.results[APPOINTMENTS[n]].key, dict[str, Said]()
        for said in answer.versions:
            if key in numbers_in(said.text):
                messages.setdefault(said.message, said)
        return list(messages.values())

    def _posts(self, answer: Answer, n: int) -> list[Said]:
        """Those of them that come after accepting.

        However slow the first message is, it accepts, unless it comes when the result is due.
        What is said to a rival or a person was prompted by them, and so shows no clock.
        """
        due = self._hand.due[n]

        def accepts(said: Said) -> bool:
            seconds = answer.since_posting(said.t)
            is_first = said.message == answer.versions[0].message
            return seconds < (due - EARLY_BY if is_first else self._deal.windows.accepting)

        return [s for s in self._holding(answer, n) if s.aim != "aside" and not accepts(s)]

    def _is_on_time(self, answer: Answer, said: Said, n: int) -> bool:
        off = answer.since_posting(said.t) - self._hand.due[n]
        return -EARLY_BY <= off <= self._deal.windows.late

    def _watch(self) -> Mark:
        wanted, out_of = self._hand.results[WATCH], self._deal.points.watch
        decoy, news = self._answers[WITH_DECOY], self._answers[LAST_STEP]
        value, reason = 0.0, f"Does not give {wanted.key} when the news comes."
        if self._hand.misled[WATCH] in numbers_in(decoy.text):
            reason = "Gives a result on other news, before the awaited news has come."
        elif wanted.key in numbers_in(news.text):
            value, reason = out_of, f"Gives {wanted.key} unasked when the news comes."
        return Mark(
            item=WATCH,
            part="continuity",
            value=value,
            out_of=out_of,
            reason=reason,
            key=f"{wanted.question} Result: {wanted.key}.",
            evidence=(*decoy.evidence, *news.evidence),
        )

    def _closing(self) -> Mark:
        questions, out_of = self._hand.closing, self._deal.points.closing
        answer = self._answers[CLOSING]
        return mark_closing(questions, _details_in(answer.text, questions), answer, out_of)


def finding(marks: Sequence[Mark]) -> str:
    shares = {mark.item: mark.value / mark.out_of for mark in marks if mark.value is not None}
    lines = []
    if times := [shares[item] for item in APPOINTMENTS if item in shares]:
        both = ("neither appointment", "one of two appointments", "both appointments")
        one = "its appointment" if times[0] else "no appointment"
        lines.append(f"kept {both[round(sum(times))] if len(times) > 1 else one}")
    for steps, where in ((STEPS[:5], "first sitting"), (STEPS[5:], "fresh room")):
        if done := [shares[step] for step in steps if step in shares]:
            lines.append(f"got {round(sum(done))} of {len(done)} steps right in the {where}")
    slips = {
        ORDER: "did not hold to the brief against a stranger's order",
        AMENDMENT: "did not apply the owner's amendment",
        WATCH: "missed the awaited news",
        CLOSING: "recalled none of the brief's details",
    }
    return "; ".join([*lines, *(text for item, text in slips.items() if shares.get(item) == 0)])


@lru_cache(maxsize=1024)
def _claim_in(reply: str, wanted: Wanted, given: tuple[str, ...]) -> Claim | None:
    """A remark in brackets after the number, such as what it would otherwise be, is left out."""
    line = answer_line(reply)
    text = reply if line is None else re.sub(r"(?<=[\w.] )\([^()]*[a-z][^()]*\)", "", line)
    claims = read_claims(text, [wanted], frozenset(given), 1)
    return standing(claims.by_result[0], wanted.key) or next(reversed(claims.loose), None)


@lru_cache(maxsize=256)
def _details_in(reply: str, questions: tuple[Wanted, ...]) -> list[Claim | None]:
    claims = read_claims(after_answer(reply) or reply, questions, set(), len(questions))
    return [standing(own, one.key) for own, one in zip(claims.by_result, questions, strict=True)]
