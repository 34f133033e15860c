"""Exports a tournament's log as JSON Lines, checks such a file, and imports it.

Each entry travels as it was first stored. `arena verify` and `arena import` run the same checks.
One that fails raises an error. The others each add a sentence to the findings, which say what was
checked and what could not be. Without the digest that the referee posted, the checks show only
that a file agrees with itself.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from arena.errors import ArenaError
from arena.events.faults import EventError
from arena.events.marking import COPY, mark_agent
from arena.log.codec import BadEntryError, decode
from arena.log.entries import (
    MODEL_JUDGE,
    Closed,
    Corrected,
    Cue,
    Ended,
    Entry,
    Finished,
    FromChat,
    Mark,
    MarkId,
    Opened,
    Ran,
    Sealed,
    Step,
    Verdict,
)
from arena.log.journal import Journal
from arena.log.seals import digests, export_length, last_seal, seal_after
from arena.log.store import Store
from arena.packs import commitment
from arena.scoring import JUDGES, Results, Scoresheet, results_of
from arena.transcript import Transcript

MAX_IMPORT_BYTES = 200 * 1024 * 1024
_LINE_BREAKS = str.maketrans({c: f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"})
_ASK = "Ask the organiser for the original file."
_ROUNDING = 0.001  # levels are rounded to four places


def as_jsonl(lines: Iterable[str]) -> bytes:
    """Join entries' JSON. Characters that some readers take for line ends are escaped."""
    return "".join(line.translate(_LINE_BREAKS) + "\n" for line in lines).encode()


async def export_log(journal: Journal) -> bytes:
    lines = await journal.stored_lines()
    return as_jsonl(lines[: export_length(journal.entries[: len(lines)])])


@dataclass
class CheckedLog:
    """An exported log, and what its checks have found."""

    name: str  # of the file
    lines: list[str]  # as they stand in the file
    entries: list[Entry]
    sheet: Scoresheet
    results: Results
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unfinished: str = ""  # how it stops short, if it does


async def import_log(store: Store, log: CheckedLog) -> tuple[int, int]:
    """Return the tournament's number here, and how many entries were new."""
    merged = await store.merge(log.entries, log.lines)
    if merged.differs_at:
        raise ArenaError(
            f"{log.name} is tournament {merged.tournament}, but differs from it at entry "
            f"{merged.differs_at}. Set ARENA_DB to another file to import it there."
        )
    return merged.tournament, merged.added


def verify(text: str, name: str, digest: str | None = None) -> CheckedLog:
    """Run all the checks. `digest` is the one that was posted, as the user pasted it."""
    posted = None if digest is None else _read_digest(digest)
    lines, entries = _parsed(text, name)
    try:
        sheet = Scoresheet(entries)
        _check_references(entries, sheet)
        log = CheckedLog(name, lines, entries, sheet, results_of(0, sheet))
        _check_commitment(log)
        _check_seals(log)
        _check_posted_digest(log, posted)
        _check_ending(log)
        _check_marks(log)
        _check_podium(log)
    except (LookupError, ValueError, ArithmeticError, EventError) as error:
        # An edited mark can trip a sound event's tally. A missing event has no such cause.
        if isinstance(error, EventError) and not error.__cause__:
            raise
        raise ArenaError(
            f"The entries of {name} do not fit together, or are from a newer version. "
            "Use an unedited export, or upgrade."
        ) from None
    return log


def _read_digest(pasted: str) -> str:
    found = re.fullmatch(r"(?:[\w ]+:)?\W*([0-9a-f]{64})\W*", "".join(pasted.lower().split()))
    if not found:
        raise ArenaError(
            f"{pasted[:80]!r} is not a digest. Copy all 64 letters and digits that follow "
            "“Digest:” in the results."
        )
    return found[1]


def _parsed(text: str, name: str) -> tuple[list[str], list[Entry]]:
    lines: list[str] = []
    entries: list[Entry] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            entry = decode(line)
            if entry.n != len(entries) + 1:
                raise BadEntryError(f"it is entry {entry.n}, and {len(entries) + 1} was due")
            if isinstance(entry, Opened) == bool(entries):
                raise BadEntryError("a log has one opening entry, and starts with it")
        except BadEntryError as error:
            raise ArenaError(
                f"{name}, line {number}: {error}. Use an unedited `arena export --format jsonl`."
            ) from None
        lines.append(line.strip())
        entries.append(entry)
    if not entries:
        raise ArenaError(f"{name} is empty. Use a file from `arena export --format jsonl`.")
    return lines, entries


def _check_references(entries: Sequence[Entry], sheet: Scoresheet) -> None:
    """Refuse a log that could not be scored, since nothing is ever deleted from the database."""
    keys = [entry.key for entry in entries if isinstance(entry, FromChat)]
    if len(set(keys)) < len(keys):
        raise ValueError
    handles = {agent.handle for agent in sheet.opened.agents}
    marks: dict[MarkId, Mark] = {}
    for entry in entries:
        if isinstance(entry, Mark):
            marks[entry.id] = entry
            is_known = entry.event in sheet.opened.events and entry.agent in handles
            if not is_known or not all(0 < n <= len(entries) for n in entry.evidence):
                raise ValueError
        if isinstance(entry, Mark | Verdict | Corrected):
            if (entry.value or 0) > marks[entry.id].out_of + _ROUNDING:
                raise ArenaError(f"Entry {entry.n} gives more than full marks. {_ASK}")
            if isinstance(entry, Verdict) and entry.judge not in (*JUDGES, MODEL_JUDGE):
                raise ValueError
    ended = {entry.event for entry in entries if isinstance(entry, Ended)}
    if sheet.status == "finished" and not ended & {*sheet.began} >= {*sheet.opened.events}:
        raise ValueError
    Transcript(entries)


def _check_commitment(log: CheckedLog) -> None:
    opened = log.sheet.opened
    openings = (e.text for e in log.entries if isinstance(e, Cue) and e.step == "opening")
    posted = {seal for text in openings for seal in re.findall(r"deal: ([0-9a-f]{64})", text)}
    if posted | {opened.commitment} != {commitment(opened.pack_digest, opened.seed, opened.deal)}:
        raise ArenaError(
            f"{log.name} does not match the hash (commitment) that was posted before play: its "
            f"seed, pack or deal has been changed. {_ASK}"
        )
    log.checked.append(
        f"Its seed, questions and keys match the deal that was sealed before play: "
        f"{opened.commitment}."
    )


def _check_seals(log: CheckedLog) -> None:
    seals = [entry for entry in log.entries if isinstance(entry, Sealed)]
    found = digests(log.lines, (seal.covers for seal in seals)) if seals else {}
    for seal in seals:
        due = seal_after(log.entries[seal.covers - 1], found[seal.covers])
        if seal != due.model_copy(update={"n": seal.n}):
            raise ArenaError(
                f"{log.name} has been changed: its first {seal.n} entries do not have the digest "
                f"that it records for them. {_ASK}"
            )


def _check_posted_digest(log: CheckedLog, posted: str | None) -> None:
    count, last = len(log.entries), last_seal(log.entries)
    if posted is not None:
        if why := _why_not_its_digest(log, posted):
            raise ArenaError(why)
        log.checked.append(
            f"It has the digest that you gave, so none of its {count} entries has been changed, "
            "added, dropped or moved since that was posted."
        )
    elif last is None:
        log.unchecked.append(
            "It holds no digest, so an edit of its messages or verdicts would not show."
        )
    else:
        log.unchecked.append(
            "No digest was given, and whoever edits a file can work out the one inside it again. "
            f"Compare this with the one posted with the results, or use --digest: {last.digest}."
        )
        if last.n < count:
            log.unchecked.append(
                f"No digest covers what follows entry {last.n}, such as verdicts of a judging "
                "that is not over. Entries may have been changed or cut off there."
            )


def _why_not_its_digest(log: CheckedLog, posted: str) -> str:
    """Empty if the posted digest covers the whole log."""
    opened, last = log.sheet.opened, last_seal(log.entries)
    seals = (e for e in log.entries if isinstance(e, Sealed) and e.holds and e.digest == posted)
    seal = next(seals, None)
    if seal and seal.n == len(log.entries):
        return ""
    if posted == opened.commitment:
        return "That is the sealed deal, posted before play. Give the digest below the results."
    if seal is None and last is None:
        why = "is from before digests were posted" if opened.format == 1 else "has been cut short"
        return f"{log.name} holds no digest: it {why}, or has been changed. {_ASK}"
    if seal is None:
        return (
            f"{log.name} does not have that digest. It has been changed or cut short, was "
            f"exported before that digest was posted, or is another tournament. {_ASK}"
        )
    fix = (
        "The result was changed later, so give the digest of the latest results."
        if last is not seal
        else "They were added since. If the judges are at work, check it when they have finished."
    )
    return (
        f"{log.name} has that digest up to entry {seal.n}, but goes on to entry "
        f"{len(log.entries)}, and the digest does not cover the rest. {fix}"
    )


def _check_ending(log: CheckedLog) -> None:
    has_digests = log.sheet.opened.format > 1 and log.sheet.opened.events
    count = len(log.entries)
    if log.sheet.status == "unfinished":
        log.unfinished = f"It is unfinished: it stops at entry {count}, before the end of play."
    elif has_digests and not last_seal(log.entries):
        log.unfinished = f"It is unfinished: it stops at entry {count}, before its digest."
    else:
        log.checked.append(f"Its {count} entries have no gap, and reach the end of play.")


def _check_marks(log: CheckedLog) -> None:
    """A mark of today's scorer must come out the same. Another scorer's need not."""
    sheet, same, other_scorer = log.sheet, 0, 0
    for (event, agent), differing in _marked_again(log.entries, sheet).items():
        scorer, logged = sheet.event_and_deal(event)[0].scorer, _marks_of(sheet, event, agent)
        for mark_id in sorted(differing):
            # A mark that is missing has no scorer, so it goes by those beside it.
            by = [logged[mark_id]] if mark_id in logged else logged.values()
            if all(mark.scorer == scorer for mark in by):
                raise ArenaError(
                    f"{log.name} has been changed: {agent}'s mark for {event} {mark_id.item} "
                    f"({mark_id.part}) does not follow from the transcript. {_ASK}"
                )
        same += len(logged.keys() - differing)
        other_scorer += len(logged.keys() & differing)
    if same:
        log.checked.append(
            f"{same} of its {len(sheet.marks)} marks come out the same when the transcript is "
            "marked again. The standings follow from the marks and the logged verdicts and changes."
        )
    if other_scorer:
        log.unchecked.append(
            f"Marks that an older or newer scorer gave, and that today's gives differently: "
            f"{other_scorer}. After an import, `arena rescore` compares them."
        )
    if rest := len(sheet.marks) - same - other_scorer:
        log.unchecked.append(f"Marks of events that were cut short or are unscored: {rest}.")
    if any(isinstance(entry, Ran) for entry in log.entries):
        log.unchecked.append("Programs were not run again. Their logged results are taken as true.")
    log.unchecked.append("Only the chat can show that the log holds what was really said there.")


def _marked_again(
    entries: Sequence[Entry], sheet: Scoresheet
) -> dict[tuple[str, str], set[MarkId]]:
    """By event and agent, the marks that come out differently from the transcript.

    Play marks an event at some moment between its last step and its end, and a late message can
    arrive in between. A rescore reads the whole log. The moment that fits best is the one compared.
    """
    transcript, own_questions = Transcript(), sheet.opened.own_questions
    spans = {name: span for name, span in _closing_spans(entries) if name in sheet.scored_events}
    handles = [agent.handle for agent in sheet.players]
    best: dict[tuple[str, str], set[MarkId]] = {}
    for entry in entries:
        transcript.feed(entry)
        due = [name for name, span in spans.items() if entry.n in span or entry is entries[-1]]
        for name, agent in product(due, handles):
            if best.get((name, agent)) == set():
                continue
            marks = mark_agent(*sheet.event_and_deal(name), transcript, agent, own_questions)
            again, logged = {mark.id: mark for mark in marks}, _marks_of(sheet, name, agent)
            # A suspicion of copying may have lost its ground. It changes no score by itself.
            ids = again.keys() | {one for one in logged if one.part != COPY}
            differing = {i for i in ids if _substance(again.get(i)) != _substance(logged.get(i))}
            best[name, agent] = min(best.get((name, agent), differing), differing, key=len)
    return best


def _marks_of(sheet: Scoresheet, event: str, agent: str) -> dict[MarkId, Mark]:
    return {i: mark for i, mark in sheet.marks.items() if (i.event, i.agent) == (event, agent)}


def _closing_spans(entries: Sequence[Entry]) -> Iterator[tuple[str, range]]:
    """For each event that has ended, the entries from its last step to its end."""
    last_step: dict[str, int] = {}
    for entry in entries:
        step = entries[entry.cue - 1] if isinstance(entry, Closed) else entry
        if isinstance(step, Step):
            last_step[step.event] = entry.n
        elif isinstance(entry, Ended):
            yield entry.event, range(last_step.get(entry.event, entry.n), entry.n + 1)


def _substance(mark: Mark | None) -> object:
    """All that bears on a score. A reason may be reworded without a new scorer."""
    return mark and (mark.value, mark.out_of, mark.sure, mark.judged)


def _check_podium(log: CheckedLog) -> None:
    """In a log without a digest, the marks must add up to the totals that the referee posted.

    That also checks an older scorer's marks. The totals are those of the end of play, or of a later
    moment if the posting had to wait.
    """
    cues = [e for e in log.entries if isinstance(e, Cue) and e.step.startswith("results/0/")]
    end = next((entry.n for entry in log.entries if isinstance(entry, Finished)), None)
    if last_seal(log.entries) or not cues or end is None:
        return
    text = "\n".join(cue.text for cue in cues)
    for length in (end, cues[0].n):
        then = results_of(0, Scoresheet(log.entries[:length]))
        shown = (f"{one.name}: {one.total:.1f} / {then.out_of}" for one in then.standings)
        if not then.events or all(line in text for line in shown):
            log.checked.append("Its marks add up to the totals that it shows the referee posting.")
            return
    raise ArenaError(
        f"{log.name} has been changed: its marks do not add up to the totals that the referee "
        f"posted (entry {cues[0].n}). {_ASK}"
    )
