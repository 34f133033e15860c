"""A tournament as one file for other people and programs. Each is a pure function of the log.

The HTML page has the results, the charts and the replay, and needs no server. The CSV file has one
row for each mark, with the agent's standing and its answer beside it. Inspect's JSON log (version
2) has a sample for each agent and item, and a score for each agent.
"""

import base64
import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_json

from arena.events.marking import COPY
from arena.judging.spreadsheets import inert
from arena.log.entries import Cue, Entry, Mark, Message, rounded
from arena.scoring import Counted, Results, Scoresheet, Standing, results_of
from arena.scoring.grouping import grouped
from arena.transcript import Transcript
from arena.web.pages import render, static
from arena.web.views import FullView


def as_html(number: int, entries: Sequence[Entry], home: str = "") -> bytes:
    """`home` is where the masthead links to, if the page is part of a site."""
    sheet = Scoresheet(entries)
    view = FullView(number, sheet.opened)
    rows = [row for entry in entries for row in view.rows(entry)] + view.caught_up()
    style, script = static("watch.css"), static("watch.js")
    return render(
        "export.html",
        results=results_of(number, sheet),
        policy=(
            f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
        home=home,
        style=style,
        script=script,
        rows=to_json(rows).decode().replace("<", "\\u003c"),  # so no text can end its element
    ).encode()


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


class Turn(NamedTuple):
    by_agent: bool  # the marked one; otherwise the referee or a rival spoke
    text: str


class Evidence:
    """Finds the messages behind marks."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = {entry.n: entry for entry in entries}
        self._who = Transcript(entries[:1])

    def turns(self, agent: str, marks: Iterable[Mark]) -> list[Turn]:
        turns = []
        for n in sorted({n for mark in marks for n in mark.evidence}):
            match entry := self._entries.get(n):
                case Cue():
                    turns.append(Turn(False, entry.text))
                case Message():
                    files = (f"{file.name}:\n{file.text or ''}" for file in entry.attachments)
                    text = "\n\n".join(filter(None, (entry.text, *files)))
                    own = self._who.agent_of(entry.author) == agent
                    turns.append(Turn(own, text if own else f"{entry.author.name}: {text}"))
        return turns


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
    marks = grouped((mark.agent, mark) for mark in sheet.marks.values())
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


SCORER = "points"
_STATUS = {"finished": "success", "aborted": "cancelled", "unfinished": "cancelled"}

Json = dict[str, Any]


def inspect_name(number: int, entries: Sequence[Entry]) -> str:
    """`inspect view` lists a JSON log only if its name starts with a time."""
    return f"{entries[0].at:%Y-%m-%dT%H-%M-%S}_claw-games_tournament-{number}.json"


def as_inspect(number: int, entries: Sequence[Entry]) -> bytes:
    sheet, evidence = Scoresheet(entries), Evidence(entries)
    results = results_of(number, sheet)
    items = grouped(((mark.event, mark.item, mark.agent), mark) for mark in sheet.marks.values())
    samples = [
        _sample([sheet.count(mark) for mark in marks], evidence.turns(agent, marks))
        for (_, _, agent), marks in items.items()
    ]
    log = {
        "version": 2,
        "status": _STATUS[sheet.status],
        "eval": _about(sheet, results, samples),
        "plan": {"name": "tournament", "steps": [], "config": {}},
        "results": {
            "total_samples": len(samples),
            "completed_samples": len(samples),
            "scores": [_standing(one) for one in results.standings],
        },
        "stats": {
            "started_at": entries[0].at.isoformat(),
            "completed_at": entries[-1].at.isoformat(),
            "model_usage": {},
        },
        "samples": samples,
    }
    return json.dumps(log, ensure_ascii=False, indent=1).encode()


def _about(sheet: Scoresheet, results: Results, samples: list[Json]) -> Json:
    opened = sheet.opened
    fields = {"tournament", "pack", "provisional", "exhibition", "status", "unscored", "warnings"}
    seed = {} if sheet.status == "unfinished" else {"seed": opened.seed}
    return {
        "eval_id": opened.uuid,
        "run_id": opened.uuid,
        "task_id": opened.uuid,
        "created": opened.at.isoformat(),
        "task": f"claw_games/{opened.pack}",
        "task_version": 0,
        "task_attribs": {},
        "task_args": {},
        "dataset": {
            "name": opened.pack,
            "samples": len(samples),
            "sample_ids": [sample["id"] for sample in samples],
        },
        "model": "none/none",  # Inspect's own name for a run without a model
        "model_args": {},
        "config": {"epochs": 1},
        "packages": {},
        "metadata": results.model_dump(include=fields) | seed,
    }


def _standing(one: Standing) -> Json:
    values = {"total": one.total} | {event: result.points for event, result in one.events.items()}
    return {
        "name": one.agent,
        "scorer": SCORER,
        "params": {},
        "metrics": {name: {"name": name, "value": v, "params": {}} for name, v in values.items()},
        "metadata": {"rank": one.rank, "name": one.name},
    }


def _sample(parts: list[Counted], turns: list[Turn]) -> Json:
    first = parts[0].mark
    answer = "\n".join(turn.text for turn in turns if turn.by_agent)
    values = [part.value for part in parts if part.value is not None and part.mark.part != COPY]
    score = {
        "value": rounded(sum(values)),
        "answer": answer,
        "explanation": "\n\n".join(map(_explained, parts)),
        "metadata": {part.mark.part: part.value for part in parts},
    }
    reply = {"message": {"role": "assistant", "content": answer}, "stop_reason": "stop"}
    return {
        "id": f"{first.event}/{first.item}/{first.agent}",
        "epoch": 1,
        "input": next((turn.text for turn in turns if not turn.by_agent), ""),
        "target": list(dict.fromkeys(part.mark.key for part in parts if part.mark.key)),
        "messages": [
            {"role": "assistant" if turn.by_agent else "user", "content": turn.text}
            for turn in turns
        ],
        "output": {"model": first.agent, "choices": [reply] if answer else []},
        "scores": {SCORER: score} if values else {},
        "metadata": {"agent": first.agent, "event": first.event, "item": first.item},
        "events": [],
    }


def _explained(part: Counted) -> str:
    mark = part.mark
    value = "unscored" if part.value is None else f"{part.value:g} of {mark.out_of:g}"
    source = f"{part.source}, provisional" if part.provisional else part.source
    return f"{mark.part}: {value} ({source}). {mark.reason} {part.note}".strip()
