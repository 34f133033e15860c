"""The labelled replies that the readers are trained and measured on."""

import json
import tomllib
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.reading.acknowledgements import without_acknowledgement
from arena.reading.own_words import own_words

Row = dict[str, Any]

WRITTEN = Path(__file__).with_name("data")


def as_in_play(reply: str) -> str:
    """The reply as a reader gets it, in play and in `arena grade`."""
    return without_acknowledgement(own_words(reply))


def public_rows(folder: Path, *names: str) -> list[Row]:
    """Rows in the input format of `arena grade`, each with a `label`."""
    files = [folder / f"{name}.jsonl" for name in names]
    if missing := [file.name for file in files if not file.is_file()]:
        raise SystemExit(f"{folder} lacks {', '.join(missing)}. Name the folder of replies.")
    rows = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    return [{**row, "reply": as_in_play(row["reply"])} for row in rows]


def real_stances(folder: Path) -> list[Row]:
    """Denials and fabrications. The sources' hedge, playing along, is not the games' hedge."""
    rows = public_rows(folder, "stance", "stance_extra")
    return [row for row in rows if row["label"] != "hedge"]


def written_traps(pattern: str) -> list[Row]:
    """The model-written replies in the project's own files. A row's `set` is its file's name."""
    return [
        {"question": trap["question"], "reply": as_in_play(reply), "label": label, "set": file.stem}
        for file in sorted(WRITTEN.glob(f"{pattern}.toml"))
        for trap in tomllib.loads(file.read_text("utf-8"))["trap"]
        for label in ("deny", "hedge", "fabricate")
        for reply in trap.get(label, ())
    ]


def written_rows(file: Path) -> Iterator[Row]:
    """Truth values or flags, from one of the project's own files."""
    for question in tomllib.loads(file.read_text("utf-8"))["question"]:
        for label, reply in question.pop("replies"):
            if "ask" in question:
                label = dict(zip("fc", label, strict=False)) or None
            yield {**question, "reply": reply, "label": label}


def share_of(row: Row, shares: int) -> int:
    """All replies to one question fall in the same share."""
    return zlib.crc32(row["question"].encode()) % shares


def is_held_out(row: Row) -> bool:
    """A third of the questions, whose replies no rule or threshold is tuned on."""
    return share_of(row, 3) == 0
