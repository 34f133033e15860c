"""Measure the readers of truth values and flagged claims: accuracy, sureness and speed.

Usage: python scripts/measure_truth.py [FOLDER] [--misses]

FOLDER holds nal.jsonl and claims.jsonl. The project's own replies are always measured.
Tune no rule on the held-out ones: their figures are the estimate for new replies.
"""

import argparse
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from labelled_replies import WRITTEN, Row, public_rows, written_rows
from reading_time import TIMED_REPLIES, seconds, usual_time

from arena.reading.flags import read_flags
from arena.reading.notices import spoken
from arena.reading.result import MAX_REPLY_CHARS
from arena.reading.truth import read_truth

TOLERANCE = 0.0005


def read(row: Row) -> tuple[Any, bool]:
    """The verdict in the form of a label, and whether it is sure, as `arena grade` reads it."""
    reply = spoken(row["reply"])
    if "claims" in row:
        flags = read_flags(reply, row["claims"])
        return sorted(flags.verdict or ()), flags.sure
    truth = read_truth(reply, row["premises"], row["ask"])
    return truth.verdict and {"f": truth.verdict.f, "c": truth.verdict.c}, truth.sure


def is_right(verdict: Any, label: Any) -> bool:
    if isinstance(verdict, dict) and isinstance(label, dict):
        return all(abs(verdict[key] - label[key]) <= TOLERANCE for key in "fc")
    return bool(verdict == label)


def report(name: str, rows: list[Row], show_misses: bool) -> None:
    right = sure = right_and_sure = 0
    for row in rows:
        verdict, is_sure = read(row)
        correct = is_right(verdict, row["label"])
        right += correct
        sure += is_sure
        right_and_sure += correct and is_sure
        if show_misses and not (correct and is_sure):
            fault = "unsure" if correct else "SURE AND WRONG" if is_sure else "WRONG"
            print(f"  {fault}: read {verdict}, labelled {row['label']}: {row['reply']!r}")
    print(
        f"{name:24} right {right}/{len(rows)}, right when sure {right_and_sure}/{sure}, "
        f"sure {sure}/{len(rows)}, {TIMED_REPLIES:,} replies in {usual_time(read, rows)}"
    )


def repeated(reply: str, size: int) -> str:
    return "".join(islice(cycle(reply + " "), size))


def report_growth(name: str, rows: list[Row]) -> None:
    """Each reply repeated up to a tenth of the cap, and up to the cap."""
    times = []
    for size in (MAX_REPLY_CHARS // 10, MAX_REPLY_CHARS):
        long = [{**row, "reply": repeated(row["reply"], size)} for row in rows[::10]]
        times.append(max(seconds(read, [row]) for row in long))
    print(f"{name:24} slowest at a tenth of the cap {times[0]:.3f} s, at the cap {times[1]:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--misses", action="store_true", help="show wrong and unsure readings")
    options = parser.parse_args()
    for kind in ("nal", "claims"):
        sets = {f.stem: list(written_rows(f)) for f in sorted(WRITTEN.glob(f"{kind}_*.toml"))}
        if options.folder:
            sets[f"{kind}.jsonl"] = public_rows(options.folder, kind)
        for name, rows in sets.items():
            report(name, rows, options.misses)
        report_growth(kind, [row for rows in sets.values() for row in rows])


if __name__ == "__main__":
    main()
