"""Filled-in sheets to verdicts. A card's id tells whose sheet it is, so file names mean nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from arena.errors import ArenaError
from arena.judging.cards import Card, points
from arena.judging.panel import MAX_COMMENT, QUESTIONS, Panel
from arena.judging.spreadsheets.cells import read_score, read_yes_or_no
from arena.judging.spreadsheets.table import Row, read_rows
from arena.log.entries import Entry, MarkId
from arena.scoring import JUDGES

MAX_FAULTS = 10  # named in one message


@dataclass
class Imported:
    scored: Counter[str] = field(default_factory=Counter)  # cards, by judge
    withdrawn: int = 0  # rows whose mark has since been corrected or voided
    disputed: int = 0  # rows written before their mark was disputed


class _Filled(NamedTuple):
    where: str
    value: float
    comment: str


class _RowError(Exception):
    """What is wrong with one row, and its fix."""


async def import_sheets(panel: Panel, paths: Sequence[Path]) -> Imported:
    """One fault in any file keeps all of them out of the log."""
    panel.check_ended()
    if panel.sheet.judging_closed:  # otherwise a sheet that changes nothing may come again
        panel.check_open()
    reading = _Reading(panel)
    for path in paths:
        reading.take(path)
    entries = reading.entries()
    if faults := reading.faults:
        more = [f"…and {len(faults) - MAX_FAULTS} more."] if len(faults) > MAX_FAULTS else []
        raise ArenaError("\n".join(("Nothing was imported.", *faults[:MAX_FAULTS], *more)))
    if entries:
        await panel.record(entries)
    return reading.imported


class _Reading:
    def __init__(self, panel: Panel) -> None:
        self.faults: list[str] = []
        self.imported = Imported()
        self._panel = panel
        # By the id in a row's first cell: its judge, its mark or question, and its hearing.
        self._subjects: dict[str, tuple[str, MarkId | str, int]] = {}
        for judge in JUDGES:
            deck = panel.deck(judge)
            self._subjects |= {
                deck.card_id(mark, hearing): (judge, mark, hearing)
                for mark in panel.sheet.marks
                for hearing in range(panel.sheet.hearing(mark) + 1)
            }
            self._subjects |= {deck.id_of(name): (judge, name, 0) for name in QUESTIONS}
        self._filled: dict[tuple[str, Card | str], _Filled] = {}
        self._files: dict[str, Path] = {}  # by judge

    def take(self, path: Path) -> None:
        rows = read_rows(path)
        if not rows:
            self.faults.append(f"{path} has nothing under score. Ask for the filled-in sheet.")
        elif not any(row.card in self._subjects for row in rows):
            self.faults.append(
                f"{path} has no card of tournament {self._panel.journal.tournament}. "
                "Give the number of the tournament for which it was written."
            )
        else:
            for row in rows:
                try:
                    self._take_row(path, row)
                except _RowError as fault:
                    self.faults.append(f"{path}, row {row.number}: {fault}")

    def entries(self) -> list[Entry]:
        entries = [entry for judge in self._files for entry in self._declaration(judge)]
        for (judge, card), filled in self._filled.items():
            if isinstance(card, Card):
                entries += self._panel.verdicts(judge, card, filled.value, filled.comment)
                self.imported.scored[judge] += 1
        return entries

    def _take_row(self, path: Path, row: Row) -> None:
        if row.card not in self._subjects:
            what = f"there is no card {row.card[:20]!r}" if row.card else "it names no card"
            raise _RowError(f"{what}. Restore its first cell, or empty its score and comment.")
        judge, about, hearing = self._subjects[row.card]
        self._files[judge] = path
        subject = about if isinstance(about, str) else self._panel.deck(judge).card_with(about)
        if subject is None:
            self.imported.withdrawn += 1
            return
        if isinstance(subject, Card) and hearing != subject.hearing:
            if self._panel.sheet.has_been_final:
                raise _RowError(
                    "its card was disputed after this sheet was written, and takes only a new "
                    "verdict. `arena judge --sheets DIR` writes the cards that wait for one."
                )
            self.imported.disputed += 1
            return
        if len(row.comment) > MAX_COMMENT:
            raise _RowError(f"its comment is over {MAX_COMMENT} characters. Shorten it.")
        filled = _Filled(f"{path}, row {row.number}", _value(row, subject), row.comment)
        if isinstance(subject, Card) and not self._panel.is_open(subject):
            given = self._panel.verdict(judge, subject)
            if given is None or given.value != filled.value:
                raise _RowError(
                    "the result is final for its card, so judging is closed. Restore or empty "
                    "its score, or open the card with `arena dispute`."
                )
        earlier = self._filled.setdefault((judge, subject), filled)
        if earlier.value != filled.value:
            raise _RowError(f"{earlier.where} scores the same card otherwise. Keep only one.")

    def _declaration(self, judge: str) -> list[Entry]:
        old = self._panel.sheet.declarations.get(judge)
        answers: dict[str, bool] = {}
        for name, question in QUESTIONS.items():
            if filled := self._filled.get((judge, name)):
                answers[name] = bool(filled.value)
            elif old:
                answers[name] = getattr(old, name)
            else:
                card = self._panel.deck(judge).id_of(name)
                self.faults.append(
                    f"{self._files[judge]}: the row {card} needs yes or no under score. {question}"
                )
        return self._panel.declaration(judge, **answers) if len(answers) == len(QUESTIONS) else []


def _value(row: Row, subject: Card | str) -> float:
    value: float | None
    if isinstance(subject, str):
        value, wanted = read_yes_or_no(row.score), "yes or no"
    else:
        values = "; ".join(points(level.value) for level in subject.levels)
        last = ascii_uppercase[len(subject.levels) - 1]
        value = read_score(row.score, subject)
        wanted = f"a letter from A to {last}, or a level's points ({values})"
    if value is None:
        what = f"{row.score[:20]!r} is not a score here" if row.score else "it has only a comment"
        raise _RowError(f"{what}. Write {wanted}.")
    return value
