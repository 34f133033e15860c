"""A judge's cards as a CSV file with one row for each."""

import csv
import io
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from pathlib import Path

from arena.errors import ArenaError
from arena.files import write_file
from arena.judging.cards import Card
from arena.judging.deck import label_of
from arena.judging.panel import QUESTIONS, Panel
from arena.judging.sheets.cells import inert, rubric_of
from arena.scoring import JUDGES

COLUMNS = ("card", "score", "comment", "question", "rubric", "key", "task", "answer")
LONGEST_CELL = 15_000  # Excel takes 32,767 UTF-16 units; the rest goes on in the next row
_SPEAKERS = {"referee": "Referee", "rival": "Another agent, earlier", "note": "Note"}


def write_sheets(panel: Panel, folder: Path) -> dict[str, Path]:
    """Each judge's file. A file that differs is never replaced: it may hold a judge's work."""
    panel.check_open()
    number = panel.journal.tournament
    paths = {judge: folder / f"tournament-{number}-judge-{judge}.csv" for judge in JUDGES}
    contents = {path: _as_csv(panel, judge) for judge, path in paths.items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = [p for p, content in contents.items() if p.exists() and p.read_bytes() != content]
    except OSError as error:
        raise ArenaError(f"Cannot write to {folder}: {error.strerror}. Name a folder.") from None
    if taken:
        raise ArenaError(f"{taken[0]} exists and may hold a judge's work. Name another folder.")
    for path, content in contents.items():
        write_file(path, content)
    return paths


def _as_csv(panel: Panel, judge: str) -> bytes:
    out = io.StringIO()
    rows = ([inert(cell) for cell in row] for row in _rows(panel, judge))
    csv.writer(out).writerows([COLUMNS, *rows])
    return out.getvalue().encode("utf-8-sig")  # without the BOM Excel misreads UTF-8


def _rows(panel: Panel, judge: str) -> Iterator[tuple[str, ...]]:
    """Only what the judge has still to do."""
    deck = panel.deck(judge)
    if judge not in panel.sheet.declarations:
        for name, question in QUESTIONS.items():
            yield deck.id_of(name), "", "", question, "Write yes or no under score.", "", "", ""
    for card_id, card in deck.cards.items():
        if not panel.verdict(judge, card):
            pieces = map(_pieces, _cells(card_id, card))
            yield from zip_longest(*pieces, fillvalue="")


def _cells(card_id: str, card: Card) -> tuple[str, ...]:
    task = list(takewhile(lambda passage: passage.voice == "referee", card.passages))
    exchange = (
        f"{_SPEAKERS.get(voice, label_of(card_id))}:\n{text}"
        for voice, text in card.passages[len(task) :]
    )
    dispute = f"\nThe reason given: {card.dispute}" if card.dispute else ""
    return (
        card_id, "", "", f"{card.title}. {card.request}{dispute}",
        f"Write one letter under score.\n{rubric_of(card)}", card.key,
        "\n\n".join(passage.text for passage in task), "\n\n".join(exchange),
    )  # fmt: skip


def _pieces(text: str) -> list[str]:
    return [text[start : start + LONGEST_CELL] for start in range(0, len(text), LONGEST_CELL)]
