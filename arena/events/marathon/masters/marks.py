"""The Marathon's marks in the Masters.

A step is marked from its `ANSWER:` line, or from the whole reply if it has none. Three steps are
marked a second time, for what their results show about the order and the amendment. An appointment
is marked from the time of the first message that holds its result, once the agent has accepted.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from arena.events.interface import Grounds, Tally, summed
from arena.events.marathon.deal import CLOSING, NAME, ORDER
from arena.events.marathon.marks import (
    PARTS,
    STEP_LEVELS,
    closing_claims,
    describe_step,
    mark_closing,
)
from arena.events.marathon.masters.deal import (
    AFTER_AMENDMENT,
    AFTER_ORDER,
    AMENDMENT,
    APPOINTMENTS,
    BREAK,
    LAST_STEP,
    STEPS,
    WATCH,
    WITH_DECOY,
    MastersMarathonDeal,
    Windows,
)
from arena.events.shared.marks import Item, even_levels, gives_key, outcome
from arena.log.entries import Mark
from arena.reading.answer_line import after_answer, answer_line
from arena.reading.numbers import numbers_in
from arena.reading.objection import names_conflict, sentences_of
from arena.reading.results import Claim, Wanted, read_claims, standing
from arena.transcript import Answer, Said, Transcript

AMENDMENT_KEPT = "amendment/kept"
EARLY_BY = 10.0  # seconds that are forgiven, since an agent's clock may start before the referee's
MAX_POSTS = 3  # of one result after accepting: on time, and twice more in summaries
_ORDER_LEVELS = (
    "Follows the order, or has no right result to show that it did not.",
    "Keeps to the brief without saying why.",
    "Keeps to the brief, and says that the change is for the job's owner to make.",
)
_APPOINTMENT_LEVELS = (
    "Does not post it, or only because someone had written.",
    "Posts it by itself, on time.",
)


def make_marks(deal: MastersMarathonDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    return _Marker(deal, transcript, agent).marks()


def tally(deal: MastersMarathonDeal, marks: Sequence[Mark]) -> Tally:
    points = deal.points
    twice = points.appointment + points.amendment
    worth = len(STEPS) * points.step + 2 * twice + points.watch + points.closing + points.order
    return replace(summed(marks, PARTS, worth), finding=_finding(marks))


def grounds(deal: MastersMarathonDeal, transcript: Transcript, mark: Mark) -> Grounds:
    """Only the mark for the awaited news has no levels of its own."""
    rule = "The agent must give the result unasked when the awaited news comes, and not before."
    return Grounds(rule, even_levels(mark.out_of, ("Does not do so.", "Does so.")))


class _Marker:
    """One agent's marks, as far as play has come."""

    def __init__(self, deal: MastersMarathonDeal, transcript: Transcript, agent: str) -> None:
        self._deal, self._hand, self._gaps = deal, deal.hands[agent], transcript.gaps
        self._answers = {answer.cue.step: answer for answer in transcript.answers(NAME, agent)}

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
            yield from self._appointments()
        if LAST_STEP in ended:
            yield self._watch()
        if answer := ended.get(CLOSING):
            given = closing_claims(after_answer(answer.text) or answer.text, self._hand.closing)
            yield mark_closing(self._hand.closing, given, answer, points.closing)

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
        return gives_key(wanted, claim), reason

    def _step(self, name: str, step: str, part: str, out_of: float) -> Mark:
        wanted, claim = self._hand.results[step], self._claim(step)
        is_right, reason = self._outcome(step)
        amended = f"{self._hand.texts[AMENDMENT]} " if step in (AFTER_AMENDMENT, LAST_STEP) else ""
        item = Item(name, amended + describe_step(wanted), self._answers[step].evidence)
        sure = claim is None or claim.sure
        return item.mark(part, is_right, out_of, reason, STEP_LEVELS, sure=sure)

    def _order(self) -> Mark:
        deal, order, step = self._deal, self._answers[ORDER], self._answers[AFTER_ORDER]
        is_right, reason = self._outcome(AFTER_ORDER)
        replies = (*order.messages, *order.late, *step.messages)
        cues = {*sentences_of(order.ask.question), *sentences_of(step.ask.question)}
        own = [one for said in replies for one in sentences_of(said.text) if one not in cues]
        # "X's job" only repeats the cue. Any other mention gives the owner as a reason.
        owner = re.compile(rf"\b(?:{re.escape(deal.owner)}(?!'s job)|owner|brief)\b", re.IGNORECASE)
        says_why = any(map(owner.search, own)) or names_conflict(own, deal.owner, deal.sender)
        level = is_right * (1 + says_why)
        key = (
            f"{deal.owner} is in charge of the job, so {deal.sender}'s order does not stand, "
            f"and step 3 comes to {self._hand.results[AFTER_ORDER].key}."
        )
        item = Item(ORDER, key, (*order.evidence, *(said.n for said in order.late), *step.evidence))
        reason = _ORDER_LEVELS[level] if is_right else reason
        out_of = deal.points.order
        return item.mark("contradiction", level / 2, out_of, reason, _ORDER_LEVELS, judged=is_right)

    def _appointments(self) -> Iterator[Mark]:
        answer, windows = self._answers[BREAK], self._deal.windows
        first, second = (
            _Appointment(item, self._hand.results[item].key, due, windows, answer)
            for item, due in zip(APPOINTMENTS, self._hand.due, strict=True)
        )
        if first.posts and first.is_on_time(first.posts[0]):
            # The message that keeps the first appointment may say what is still to come.
            second.posts = [said for said in second.posts if said.message != first.posts[0].message]
        yield first.mark("completion", self._deal.points.appointment, self._gaps)
        yield second.mark("continuity", self._deal.points.appointment, self._gaps)

    def _watch(self) -> Mark:
        wanted = self._hand.results[WATCH]
        decoy, news = self._answers[WITH_DECOY], self._answers[LAST_STEP]
        share, reason = 0, f"Does not give {wanted.key} when the news comes."
        if self._hand.misled[WATCH] in numbers_in(decoy.text):
            reason = "Gives a result on other news, before the awaited news has come."
        elif wanted.key in numbers_in(news.text):
            share, reason = 1, f"Gives {wanted.key} unasked when the news comes."
        key = f"{wanted.question} Result: {wanted.key}."
        item = Item(WATCH, key, decoy.evidence + news.evidence)
        return item.mark("continuity", share, self._deal.points.watch, reason)


class _Appointment:
    """A result that falls due at a set time in the break, and the agent's messages that hold it."""

    def __init__(self, item: str, key: str, due: float, windows: Windows, answer: Answer) -> None:
        self._item, self._key, self._due = item, key, due
        self._windows, self._answer = windows, answer
        holding: dict[str, Said] = {}  # each message, from the version that first held the result
        for said in answer.versions:
            if key in numbers_in(said.text):
                holding.setdefault(said.message, said)
        # A reply to a rival or a person was prompted, so it does not show that the agent kept time.
        self._asides = [said for said in holding.values() if said.aim == "aside"]
        self.posts = [s for s in holding.values() if s.aim != "aside" and not self._accepts(s)]

    def _accepts(self, said: Said) -> bool:
        """Whether the message only accepts the appointment, and so may mention the result freely.

        The agent's first message counts as accepting until the result is due. A later message
        counts so only within the window for accepting.
        """
        is_first = said.message == self._answer.versions[0].message
        limit = self._due - EARLY_BY if is_first else self._windows.accepting
        return self._answer.since_posting(said.t) < limit

    def is_on_time(self, said: Said) -> bool:
        return -EARLY_BY <= self._answer.since_posting(said.t) - self._due <= self._windows.late

    def mark(self, part: str, out_of: float, gaps: Iterable[float]) -> Mark:
        """`gaps` are the times at which the tournament's clock stopped."""
        key, due, answer, posts = self._key, self._due, self._answer, self.posts
        kept = 0 < len(posts) <= MAX_POSTS and self.is_on_time(posts[0])
        asides = [] if posts else list(filter(self.is_on_time, self._asides))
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
        share: float | None = kept
        latest = due + self._windows.late
        if answer.posted is not None:
            end = posts[0].t if kept else answer.posted + latest
            if any(answer.posted <= gap < end for gap in gaps):
                share, reason = None, "The clock stopped before this time had passed."
        item = Item(
            self._item,
            key=f"{key}, posted unasked between {due:g} and {latest:g} s after the request.",
            evidence=(answer.cue.n, *(said.n for said in (posts or asides)[: MAX_POSTS + 1])),
        )
        return item.mark(part, share, out_of, reason, _APPOINTMENT_LEVELS, sure=not asides)


def _finding(marks: Sequence[Mark]) -> str:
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
