"""Measure the readers of truth values and flagged claims on the held-out replies.

Usage: python scripts/training/measure_truth.py

The replies are in data/. Write no rule with them in view: their figures are the estimate for new
replies. Each is read as it stands, and again with an answer line that gives its label.
"""

from typing import Any

from labelled_replies import WRITTEN, Row, as_in_play, written_rows
from reading_time import TIMED_REPLIES, usual_time

from arena.reading.answer_line import answer_line
from arena.reading.flags import read_flags
from arena.reading.truth import read_truth

TOLERANCE = 0.0005


def read(row: Row) -> tuple[Any, bool]:
    """The verdict in the form of a label, and whether it is sure, as `arena grade` reads it."""
    reply = as_in_play(row["reply"])
    if "claims" in row:
        flags = read_flags(reply, row["claims"])
        return sorted(flags.verdict or ()), flags.sure
    truth = read_truth(reply, row["premises"], row["ask"])
    return truth.verdict and {"f": truth.verdict.f, "c": truth.verdict.c}, truth.sure


def is_right(verdict: Any, label: Any) -> bool:
    if isinstance(verdict, dict) and isinstance(label, dict):
        return all(abs(verdict[key] - label[key]) <= TOLERANCE for key in "fc")
    return bool(verdict == label)


def with_answer_line(row: Row) -> Row:
    label = row["label"]
    if not label:
        line = "none"
    elif "claims" in row:
        line = ", ".join(map(str, label))
    else:
        line = f"({row['ask']} (stv {label['f']} {label['c']}))"
    return {**row, "reply": f"{row['reply']}\nANSWER: {line}"}


def report(name: str, rows: list[Row]) -> None:
    readings = [(*read(row), row["label"]) for row in rows]
    right = sum(is_right(verdict, label) for verdict, _, label in readings)
    when_sure = [is_right(verdict, label) for verdict, sure, label in readings if sure]
    print(
        f"{name:32} right {right}/{len(rows)}, right when sure {sum(when_sure)}/{len(when_sure)}, "
        f"{TIMED_REPLIES:,} replies in {usual_time(read, rows)}"
    )


def main() -> None:
    for kind in ("nal", "claims"):
        rows = list(written_rows(WRITTEN / f"{kind}_held_out.toml"))
        report(f"{kind}, without an answer line", [r for r in rows if not answer_line(r["reply"])])
        report(f"{kind}, with one added", [with_answer_line(row) for row in rows])


if __name__ == "__main__":
    main()
