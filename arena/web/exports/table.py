"""One row for each mark, with the agent's standing beside it, for a spreadsheet."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.judging.spreadsheets.cells import inert
from arena.log.entries import Entry, Mark
from arena.scoring import Scoresheet, results_of
from arena.web.exports.evidence import Evidence

COLUMNS = (
    "tournament", "rank", "agent", "name", "total", "event", "event_points", "item", "part",
    "value", "out_of", "decided_by", "provisional", "reason", "note", "key", "answer",
)  # fmt: skip
LONGEST_CELL = 32_000  # Excel's limit is 32,767
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def as_csv(number: int, entries: Sequence[Entry]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    for row in _rows(number, entries):
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
    return out.getvalue().encode("utf-8-sig")  # Excel needs the BOM to read UTF-8


def _rows(number: int, entries: Sequence[Entry]) -> Iterator[tuple[object, ...]]:
    sheet, evidence = Scoresheet(entries), Evidence(entries)
    marks: dict[str, list[Mark]] = defaultdict(list)
    for mark in sheet.marks.values():
        marks[mark.agent].append(mark)
    for one in results_of(number, sheet).standings:
        # Without its "@", which a spreadsheet takes for the start of a formula.
        standing = (number, one.rank, one.agent.removeprefix("@"), one.name, one.total)
        if not marks[one.agent]:
            yield standing + ("",) * (len(COLUMNS) - len(standing))
        for mark in marks[one.agent]:
            counted, result = sheet.count(mark), one.events.get(mark.event)
            turns = evidence.turns(one.agent, [mark])
            yield (
                *standing, mark.event, result and result.points, mark.item, mark.part,
                counted.value, mark.out_of, counted.source, "yes" if counted.provisional else "no",
                mark.reason, counted.note, mark.key,
                "\n".join(turn.text for turn in turns if turn.by_agent),
            )  # fmt: skip


def _as_text(text: str) -> str:
    cut = text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"
    return inert(_CONTROLS.sub("", cut))
