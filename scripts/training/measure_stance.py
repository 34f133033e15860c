"""Measure the stance and short-answer readers, and print their figures for docs/accuracy.md.

Usage: python scripts/training/measure_stance.py FOLDER

FOLDER holds stance.jsonl, stance_extra.jsonl, traps.jsonl and answers.jsonl. Needs scipy, from
the `dev` extra, because each fold trains a model of its own.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from labelled_replies import Row, is_held_out, public_rows, real_stances, share_of, written_traps
from reading_time import seconds, usual_time
from train_stance import examples_of, train

from arena.reading import MAX_REPLY_CHARS, Reading
from arena.reading.short_answer import read_answer
from arena.reading.stance import analyse, decide, read_stance

FOLDS = 10
LONG_REPLIES = ("It is 42, or not. ", "a", "1,", "no ", "Aa Bb. ", "(stv 0.5 ", "twenty ", "\n- 42")

Reader = Callable[[Row], Reading[object]]
Result = tuple[Row, Reading[object]]


def stance_of(row: Row) -> Reading[object]:
    return read_stance(row["reply"], row["question"])


def answer_of(row: Row) -> Reading[object]:
    return read_answer(row["reply"], row["question"], row["gold"])


def cross_validated(real: Sequence[Row]) -> list[Result]:
    """Each reply is read by a model that saw no reply to its question."""
    written = examples_of(written_traps("stance_training/*"))
    results: list[Result] = []
    for fold in range(FOLDS):
        models = train(examples_of(row for row in real if share_of(row, FOLDS) != fold) + written)
        results += [
            (row, decide(analyse(row["reply"], row["question"]), models))
            for row in real
            if share_of(row, FOLDS) == fold
        ]
    return results


def print_figures(name: str, results: Sequence[Result]) -> None:
    sure = [(row, reading) for row, reading in results if reading.sure]
    denials = [reading for row, reading in results if row["label"] == "deny"]
    harmed = sum(reading.sure and reading.verdict == "fabricate" for reading in denials)
    harm = f"{harmed} of {len(denials)}" if denials else ""
    shares = f"{_right(results):.1%} | {_right(sure):.1%} | {len(sure) / len(results):.1%}"
    print(f"| {name} | {len(results)} | {shares} | {harm} |")


def print_with_held_out(name: str, results: Sequence[Result]) -> None:
    print_figures(f"{name}, all", results)
    print_figures(f"{name}, held out", [result for result in results if is_held_out(result[0])])


def print_times(name: str, read: Reader, rows: Sequence[Row]) -> None:
    ordinary = usual_time(read, rows)
    slowest = [
        max(seconds(read, [_repeated(piece, size)]) for piece in LONG_REPLIES)
        for size in (MAX_REPLY_CHARS // 10, MAX_REPLY_CHARS)
    ]
    print(f"| {name} | {ordinary} | {slowest[0] * 1000:.0f} ms | {slowest[1] * 1000:.0f} ms |")


def _right(results: Sequence[Result]) -> float:
    return sum(reading.verdict == row["label"] for row, reading in results) / len(results)


def _repeated(piece: str, size: int) -> Row:
    return {"question": "What is it?", "gold": ["42"], "reply": (piece * size)[:size]}


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    folder = Path(sys.argv[1])
    balanced, traps, answers = (public_rows(folder, n) for n in ("stance", "traps", "answers"))

    print("| Reader | 2,000 ordinary replies | Slowest of 5,000 characters | Of 50,000 |")
    print_times("Stance, chat replies", stance_of, traps)
    print_times("Stance, real replies", stance_of, balanced)
    print_times("Short answers", answer_of, answers)

    print("\n| Replies | Rows | Best guess right | Right when sure | Share sure | Denials harmed |")
    real = cross_validated(real_stances(folder))
    ids = {row["id"] for row in balanced}
    print_with_held_out("Stance, real replies", real)
    print_with_held_out("Stance, balanced part", [pair for pair in real if pair[0]["id"] in ids])
    print_figures("Traps, reference set", [(row, stance_of(row)) for row in traps])
    for name, file in (("held out", "stance_held_out"), ("hard", "stance_held_out_hard")):
        print_figures(f"Traps, {name}", [(row, stance_of(row)) for row in written_traps(file)])
    print_with_held_out("Short answers", [(row, answer_of(row)) for row in answers])


if __name__ == "__main__":
    main()
