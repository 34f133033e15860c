"""Train the model of the flagged-claims reader, and cross-validate the reader by question.

Usage: python scripts/train_flags.py [--check] [--misses]

Rewrites arena/reading/flags/weights.json from the tuned replies in scripts/data. Needs scipy, from
the `dev` extra. Train again after any change to the rules, whose findings are the model's clues.
"""

import argparse
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from labelled_replies import WRITTEN, written_rows
from scipy import optimize, sparse

from arena.reading.flags import read_flags
from arena.reading.flags.clues import Clues
from arena.reading.flags.model import COLUMNS, WEIGHTS, Model, size_columns
from arena.reading.flags.outline import Outline
from arena.reading.flags.sequence import rarer_bits, verdicts_in_order
from arena.reading.flags.tally import Tally
from arena.reading.flags.verdicts import is_verdict_word
from arena.reading.notices import spoken

TRAINING_FILES = ("claims_tuned.toml", "claims_hard_tuned.toml")
FOLDS = 5
FEWEST_REPLIES = 3  # that must show a clue for it to get a weight
# How hard each kind of weight is pulled towards zero.
PENALTY = 1.0
WORD_PENALTY = 4.0
REPLY_PENALTY = 3.0
BASE_PENALTY = 0.02
GARBLED_WEIGHT = 0.8
UNKNOWN_WORD = "zork"
SMALL_NUMBER = re.compile(r"(?<![\w#.,])#?([1-9])\b(?![.,]\d)")
NO_CLAIM = -60.0  # the score that pads a short list of claims

# A clue about a claim, or a clue about the reply with its column.
Feature = str | tuple[str, int]
Array = Any


@dataclass(frozen=True)
class Example:
    claims: list[str]
    reply: str
    flags: list[int]
    weight: float = 1.0

    @property
    def fold(self) -> int:
        return zlib.crc32(self.claims[0].encode()) % FOLDS


def examples(file: Path) -> Iterator[Example]:
    for row in written_rows(file):
        yield Example(row["claims"], spoken(row["reply"]), sorted(row["label"]))


class Table:
    """The features of each claim and of each size of set, for every example that is weighed."""

    def __init__(self, rows: Sequence[Example]) -> None:
        self.width = max(len(row.claims) for row in rows)
        found = [(row, clues) for row in rows if (clues := _clues(row.reply, tuple(row.claims)))]
        claims = [self._of_claims(clues) for _, clues in found]
        sizes = [self._of_sizes(clues) for _, clues in found]
        shown = Counter(
            feature
            for pair in zip(claims, sizes, strict=True)
            for feature in {feature for part in pair for line in part for feature in line}
        )
        self.features = sorted((f for f in shown if shown[f] >= FEWEST_REPLIES), key=str)
        self.claims, self.sizes = self._matrix(claims), self._matrix(sizes)
        self.weights = np.array([[row.weight] for row, _ in found])
        numbers = range(1, self.width + 1)
        self.flagged = np.array([[n in row.flags for n in numbers] for row, _ in found], float)
        self.exists = np.array([[n <= len(row.claims) for n in numbers] for row, _ in found])

    def _of_claims(self, clues: Clues) -> list[list[Feature]]:
        lines: list[list[Feature]] = [[] for _ in range(self.width)]
        for i, standing in enumerate(clues.standings):
            lines[i] += [(clue, COLUMNS.index(standing)) for clue in clues.of_reply]
            lines[i] += clues.of_claim.get(i + 1, ())
        return lines

    def _of_sizes(self, clues: Clues) -> list[list[Feature]]:
        return [
            [(clue, column) for clue in clues.of_reply for column in columns]
            for columns in size_columns(self.width, clues.spoken_flags)
        ]

    def _matrix(self, replies: list[list[list[Feature]]]) -> Array:
        index = {feature: i for i, feature in enumerate(self.features)}
        lines = [line for reply in replies for line in reply]
        cells = [(i, index[f]) for i, line in enumerate(lines) for f in line if f in index]
        places = tuple(zip(*cells, strict=True))
        return sparse.csr_matrix((np.ones(len(cells)), places), (len(lines), len(index)))


@cache
def _clues(reply: str, claims: tuple[str, ...]) -> Clues | None:
    outline = Outline(reply, claims)
    if verdicts_in_order(outline) is not None or rarer_bits(outline) is not None:
        return None
    return Clues(outline, Tally(outline))


def _expected(scores: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """The sum over all sets of flags, and the probability of each flag and of each size."""
    odds, onward = np.exp(scores), np.exp(sizes)
    by_size = [np.eye(1, sizes.shape[1]).repeat(len(sizes), 0)]
    for claim in odds.T:
        by_size.append(by_size[-1].copy())
        by_size[-1][:, 1:] += by_size[-2][:, :-1] * claim[:, None]
    of_size = by_size[-1] * onward
    whole, of_flag = of_size.sum(1, keepdims=True), np.zeros_like(odds)
    for i in reversed(range(odds.shape[1])):
        of_flag[:, i] = (by_size[i][:, :-1] * onward[:, 1:]).sum(1) * odds[:, i]
        onward[:, :-1] += onward[:, 1:] * odds[:, i : i + 1]
    return whole, of_flag / whole, of_size / whole


def _with_an_unknown_word(row: Example) -> Iterator[Example]:
    """The rules know the verdict words of these replies, as they will not know a new reply's."""
    words = sorted(
        {word for word in re.findall(r"[a-z]+", row.reply.lower()) if is_verdict_word(word)}
    )
    if words:
        word = words[zlib.crc32(row.reply.encode()) % len(words)]
        yield replace(
            row,
            reply=re.sub(rf"(?i)\b{word}\b", UNKNOWN_WORD, row.reply),
            weight=row.weight * GARBLED_WEIGHT,
        )


def _with_an_unknown_number(row: Example) -> Iterator[Example]:
    """In a new reply the rules also miss some of the numbers that name a claim."""
    numbers = list(SMALL_NUMBER.finditer(row.reply))
    if numbers and "\n" not in row.reply:
        number = numbers[zlib.crc32(row.reply.encode()) % len(numbers)]
        before, after = row.reply[: number.start()], row.reply[number.end() :]
        reply = f"{before}{UNKNOWN_WORD} {number[1]} {UNKNOWN_WORD}{after}"
        yield replace(row, reply=reply, weight=row.weight * GARBLED_WEIGHT)


def _penalty(feature: Feature) -> float:
    if isinstance(feature, tuple):
        return BASE_PENALTY if feature[0] == "always" else REPLY_PENALTY
    return WORD_PENALTY if re.search(" (?:lead|tail|before|after) ", feature) else PENALTY


def train(rows: Sequence[Example]) -> Model:
    garblings = (_with_an_unknown_word, _with_an_unknown_number)
    table = Table([*rows, *(new for row in rows for garble in garblings for new in garble(row))])
    size = np.eye(table.width + 1)[table.flagged.sum(1).astype(int)]
    penalty = np.array([_penalty(feature) for feature in table.features])

    def loss(weights: Array) -> tuple[float, Array]:
        scores = np.where(table.exists, (table.claims @ weights).reshape(-1, table.width), NO_CLAIM)
        sizes = (table.sizes @ weights).reshape(size.shape)
        whole, of_flag, of_size = _expected(scores, sizes)
        labelled = (scores * table.flagged).sum(1) + (sizes * size).sum(1)
        misfit = (np.log(whole).ravel() - labelled) @ table.weights.ravel()
        slope = table.claims.T @ (table.weights * (of_flag - table.flagged)).ravel()
        slope += table.sizes.T @ (table.weights * (of_size - size)).ravel()
        return misfit + (penalty * weights**2).sum() / 2, slope + penalty * weights

    fitted = optimize.minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
    model = Model({}, {})
    for feature, weight in zip(table.features, fitted.round(2).tolist(), strict=True):
        if isinstance(feature, tuple):
            model.of_reply.setdefault(feature[0], [0] * len(COLUMNS))[feature[1]] = weight or 0
        elif weight:
            model.of_claim[feature] = weight
    return model


def report(name: str, rows: Sequence[Example], models: Sequence[Model], show_misses: bool) -> None:
    """The rules have seen every reply, so this flatters the reader: it tests the weights alone."""
    outcomes: Counter[tuple[bool, bool]] = Counter()
    for row in rows:
        reading = read_flags(row.reply, row.claims, models[row.fold])
        flags = sorted(reading.verdict or ())
        outcomes[flags == row.flags, reading.sure] += 1
        if show_misses and flags != row.flags:
            print(f"  sure {reading.sure}: read {flags}, labelled {row.flags}: {row.reply!r}")
    sure = outcomes[True, True] + outcomes[False, True]
    print(
        f"{name:24} right {outcomes[True, True] + outcomes[True, False]}/{len(rows)}, "
        f"right when sure {outcomes[True, True]}/{sure}, sure {sure}/{len(rows)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="cross-validate, and write nothing")
    parser.add_argument("--misses", action="store_true", help="with --check, show wrong readings")
    options = parser.parse_args()
    sets = {name: list(examples(WRITTEN / name)) for name in TRAINING_FILES}
    rows = [row for name in sets for row in sets[name]]
    if options.check:
        models = [train([row for row in rows if row.fold != fold]) for fold in range(FOLDS)]
        for name in sets:
            report(name, sets[name], models, options.misses)
    else:
        WEIGHTS.write_text(json.dumps(asdict(train(rows)), separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
