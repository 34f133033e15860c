"""What must hold after a tournament, judged from the server's history and the referee's log."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from adapters.local.platform import Post
from arena.log.entries import (
    Cue,
    Delivery,
    Entry,
    Finished,
    Mark,
    MarkId,
    Message,
    Paused,
    RoomMade,
    Unscored,
)
from tests.fault_run.harness import Record

E = TypeVar("E", bound=Entry)
Check = Callable[[Record, Record], Iterator[str]]  # a record, and an undisturbed one
REFEREE = "@claw_referee_bot"
PODIUM = "Results of tournament"


def finished(record: Record, _calm: Record) -> Iterator[str]:
    yield from record.problems
    if len(of_kind(record, Finished)) != 1:
        yield "The tournament did not finish exactly once."
    for entry in of_kind(record, Unscored):
        yield f"Unscored: {entry.event} {entry.item}. {entry.reason}"


def heard_once(record: Record, _calm: Record) -> Iterator[str]:
    versions = of_kind(record, Message)
    posted = Counter(message.id for message in versions if not message.edit)
    last = {message.id: message.text for message in versions}
    for post in spoken(record):
        if posted[post.id] != 1:
            yield f"In the log {posted[post.id]} times: {post.text[:60]!r}"
        elif last[post.id] != post.text:
            yield f"Not in the log as it last stood: {post.text[:60]!r}"
    edits = Counter((message.id, message.text) for message in versions if message.edit)
    yield from (
        f"An edit is logged twice: {text[:60]!r}" for (_, text), n in edits.items() if n > 1
    )


def no_cue_skipped(record: Record, calm: Record) -> Iterator[str]:
    texts = {post.id: post.text for post in _by_referee(record)}
    landed = {one.cue: one.message for one in of_kind(record, Delivery) if one.outcome == "posted"}
    for cue in of_kind(record, Cue):
        if texts.get(landed.get(cue.n, "")) != cue.text:
            yield f"Not in the room: {cue.event} {cue.step}"
    for step in sorted(_steps(calm) ^ _steps(record)):
        yield f"A step of one run only: {step}"


def no_cue_twice(record: Record, _calm: Record) -> Iterator[str]:
    texts = {cue.n: cue.text for cue in of_kind(record, Cue)}
    doubts = (one for one in of_kind(record, Delivery) if one.outcome == "in_doubt")
    excused = Counter(texts[one.cue] for one in doubts if record.game.platform == "telegram")
    for text in repeats(record) - excused:
        yield f"Posted again without excuse: {text[:60]!r}"


def same_marks(record: Record, calm: Record) -> Iterator[str]:
    ours, theirs = marks(record), marks(calm)
    if not theirs:
        yield "There are no marks to compare."
    for mark in sorted(ours.keys() | theirs.keys()):
        # A due time across an outage is unscored, and must never be anything else but its value.
        excused = mark.item.startswith("appointment") and ours.get(mark, 0) is None
        if ours.get(mark) != theirs.get(mark) and not (excused and of_kind(record, Paused)):
            yield f"{' '.join(mark)} is {ours.get(mark)}, not {theirs.get(mark)}."


def one_fresh_room(record: Record, _calm: Record) -> Iterator[str]:
    """Telegram cannot list topics, so a call that was cut short may leave an empty one there."""
    wanted = int(record.game.two_sittings)
    if (logged := len(of_kind(record, RoomMade))) != wanted:
        yield f"The log has {logged} fresh rooms."
    if (
        record.game.platform == "discord"
        and (made := record.counts["rooms made on discord"]) != wanted
    ):
        yield f"{made} threads were made."


def nothing_leaked(record: Record, _calm: Record) -> Iterator[str]:
    posted = b"".join(post.file[1] if post.file else post.text.encode() for post in record.history)
    if record.token.encode() in record.written + posted:
        yield "The token is in an output, a file or the room."
    if b"Traceback (most" in record.written:
        yield "A referee printed a traceback."


CHECKS: tuple[Check, ...] = (
    finished, heard_once, no_cue_skipped, no_cue_twice, same_marks, one_fresh_room, nothing_leaked,
)  # fmt: skip


def forgeries(calm: Record) -> Iterator[tuple[Check, Record]]:
    """A sound record spoilt in one way at a time, each with the check that must object."""

    def without(unwanted: Callable[[Entry], bool]) -> Record:
        return replace(calm, entries=[entry for entry in calm.entries if not unwanted(entry)])

    def with_also(entry: Entry) -> Record:
        return replace(calm, entries=[*calm.entries, entry])

    message, cue = of_kind(calm, Message)[0], [c for c in of_kind(calm, Cue) if c.event][-1]
    post = next(post for post in calm.history if post.text == cue.text)
    mark = next(mark for mark in of_kind(calm, Mark) if mark.id in marks(calm))
    yield finished, without(lambda entry: isinstance(entry, Finished))
    yield heard_once, without(lambda entry: entry is message)
    yield heard_once, with_also(message)
    yield heard_once, with_also(message.model_copy(update={"edit": True, "text": "A draft"}))
    yield no_cue_skipped, without(lambda entry: entry is cue)
    yield no_cue_skipped, replace(calm, history=[one for one in calm.history if one is not post])
    yield no_cue_twice, replace(calm, history=[*calm.history, post])
    yield same_marks, with_also(mark.model_copy(update={"value": -99.0}))
    yield one_fresh_room, with_also(RoomMade(room="main", to="another", parent="main"))
    yield nothing_leaked, replace(calm, written=calm.token.encode())
    yield nothing_leaked, replace(calm, written=b"Traceback (most recent call last):")


def of_kind(record: Record, kind: type[E]) -> list[E]:
    return [entry for entry in record.entries if isinstance(entry, kind)]


def spoken(record: Record) -> list[Post]:
    """The agents' messages during play."""
    play = takewhile(lambda post: not post.text.startswith(PODIUM), record.history)
    return [post for post in play if post.author.handle != REFEREE]


def repeats(record: Record) -> Counter[str]:
    logged = Counter(cue.text for cue in of_kind(record, Cue))
    return Counter(post.text for post in _by_referee(record)) - logged


def marks(record: Record) -> dict[MarkId, float | None]:
    return {mark.id: mark.value for mark in of_kind(record, Mark) if mark.part != "latency"}


def _by_referee(record: Record) -> list[Post]:
    return [post for post in record.history if post.author.handle == REFEREE and not post.file]


def _steps(record: Record) -> set[tuple[str, str, str, int]]:
    """An announcement's step may hold an entry's number, which differs from run to run."""
    cues = (cue for cue in of_kind(record, Cue))
    return {
        (c.event, c.scope, c.step if c.event else c.step.partition("/")[0], c.piece) for c in cues
    }
