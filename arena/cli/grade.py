"""`arena grade`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from arena.errors import ArenaError
from arena.files import MEGABYTE, decode_text, read_text
from arena.organiser.advice import added_frameworks
from arena.reading import MAX_REPLY_CHARS, Reading
from arena.reading.acknowledgements import without_acknowledgement
from arena.reading.own_words import Sieve, sieve_for

MAX_FILE_BYTES = 200 * MEGABYTE

Words = Annotated[str, Field(max_length=MAX_REPLY_CHARS)]
Texts = Annotated[
    list[Words],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
    Field(max_length=500),
]


class _Row(BaseModel):
    """Each kind imports its own reader, since compiling all four slows the start."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    reply: str


class _Nal(_Row):
    kind: Literal["nal"]
    premises: Texts
    ask: Words

    def read(self, reply: str) -> Reading[object]:
        from arena.reading.truth import read_truth

        found = read_truth(reply, self.premises, self.ask)
        return Reading(found.verdict and asdict(found.verdict), found.sure, found.evidence)


class _Claims(_Row):
    kind: Literal["claims"]
    claims: Texts

    def read(self, reply: str) -> Reading[object]:
        from arena.reading.flags import read_flags

        found = read_flags(reply, self.claims)
        return Reading(sorted(found.verdict or ()), found.sure, found.evidence)


class _Trap(_Row):
    kind: Literal["trap"]
    question: Words

    def read(self, reply: str) -> Reading[object]:
        from arena.reading.stance import read_stance

        return read_stance(reply, self.question)


class _Answer(_Row):
    kind: Literal["answer"]
    question: Words
    gold: Texts

    def read(self, reply: str) -> Reading[object]:
        from arena.reading.short_answer import read_answer

        return read_answer(reply, self.question, self.gold)


_AnyRow = _Nal | _Claims | _Trap | _Answer
_ROW: TypeAdapter[_AnyRow] = TypeAdapter(Annotated[_AnyRow, Field(discriminator="kind")])


def grade(
    file: Annotated[Path, typer.Argument(help="JSON Lines, or - for standard input.")],
) -> None:
    """Read replies with the code that scores a tournament, and print a verdict for each row.

    A row has an id, a reply and a kind: nal (with premises and ask), claims (with claims), trap
    (with question) or answer (with question and gold).

    A faulty row gets a line with its error, and the other rows are still read.
    """
    name = "Standard input" if str(file) == "-" else str(file)
    text = _standard_input() if str(file) == "-" else read_text(file, MAX_FILE_BYTES)
    sieve = sieve_for(*(added.output for added in added_frameworks().values()))
    faults = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            graded = _graded(line.removeprefix("\ufeff"), sieve)
            sys.stdout.write(json.dumps(graded) + "\n")
            if "error" in graded:
                faults.append(f"{name}, line {number}: {graded['error']}")
    if faults:
        more = f" {len(faults) - 1} more rows have an error." if len(faults) > 1 else ""
        raise ArenaError(faults[0] + more)


def _standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ArenaError(f"The input is over {MAX_FILE_BYTES // MEGABYTE} MB. Split it.")
    return decode_text(data, "Standard input")


def _graded(line: str, sieve: Sieve) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return {"id": None, "error": "it is not a JSON object. Write one object on each line."}
    fields = {key.strip().lower(): value for key, value in fields.items()}
    try:
        row = _ROW.validate_python({**fields, "kind": str(fields.get("kind")).strip().lower()})
    except ValidationError as error:
        first = error.errors()[0]
        if len(first["loc"]) < 2:
            return {"id": fields.get("id"), "error": "set its kind to nal, claims, trap or answer."}
        fix = "is missing. Add it" if first["type"] == "missing" else f"is wrong: {first['msg']}"
        return {"id": fields.get("id"), "error": f"its {first['loc'][1]} {fix}."}
    reading = row.read(without_acknowledgement(sieve.words(row.reply)))
    sure = reading.sure and len(row.reply) <= MAX_REPLY_CHARS
    return {"id": fields.get("id"), **asdict(reading), "sure": sure}
