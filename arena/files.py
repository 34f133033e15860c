"""Reads and writes the files that people handle.

Text is read whatever editor and system saved it. A fault in what someone typed into a TOML file or
a form is reported with its place and its fix.
"""

import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from adapters.text import NotTextError, text_from
from arena.errors import ArenaError

MEGABYTE = 1024 * 1024
MOST_FAULTS_SHOWN = 8

M = TypeVar("M", bound=BaseModel)


def read_text(path: Path, limit: int = 5 * MEGABYTE) -> str:
    """The text with plain newlines. `limit` is in bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise ArenaError(f"There is no file {path}. Check its name.") from None
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}. Name a readable file.") from None
    if len(data) > limit:
        raise ArenaError(f"{path} is over the limit of {limit / MEGABYTE:g} MB. Make it smaller.")
    return decode_text(data, str(path))


def decode_text(data: bytes, name: str) -> str:
    try:
        return text_from(data).replace("\r\n", "\n").replace("\r", "\n")
    except NotTextError as error:
        raise ArenaError(f"{name} {error}") from None


def write_file(path: Path, content: bytes, private: bool = False) -> None:
    """All or nothing, so that a full disk never leaves half a file in place of a whole one."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a pipe or a device cannot be replaced
            return
        path = path.resolve()
        draft = path.with_name(f".{path.name}.part")
        try:
            draft.unlink(missing_ok=True)  # one left by a crash would keep its mode
            draft.touch(0o600 if private else 0o666)
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ArenaError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path).replace("\u00a0", " ")  # pasted from a page or a chat
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = (
            'Use straight quotes (") around text.'
            if any(quote in text for quote in "“”")
            else "Check the quotes, commas and brackets there."
        )
        raise ArenaError(f"{path} is not valid TOML: {error}. {hint}") from None


def validated(model: type[M], typed: object, where: str) -> M:
    """What someone typed at `where`, as a model. The error has a line for each fault."""
    try:
        return model.model_validate(typed)
    except ValidationError as error:
        faults = error.errors()
    # A list whose items fail is also reported as too short, so only the innermost faults are shown.
    outer = {one["loc"][:depth] for one in faults for depth in range(len(one["loc"]))}
    causes = [one for one in faults if one["loc"] not in outer]
    lines = [f"{_place(where, one)}: {_fix(one, model)}." for one in causes[:MOST_FAULTS_SHOWN]]
    if len(causes) > MOST_FAULTS_SHOWN:
        lines.append(f"There are {len(causes) - MOST_FAULTS_SHOWN} more faults.")
    raise ArenaError("\n".join(lines))


def _place(where: str, error: ErrorDetails) -> str:
    """Without a `where`, as above a form, the field's name stands alone."""
    path = "".join(f" #{p + 1}" if isinstance(p, int) else f", {p}" for p in error["loc"])
    return where + path if where else path.removeprefix(", ").capitalize()


def _fix(error: ErrorDetails, model: type[BaseModel]) -> str:
    match error["type"]:
        case "missing":
            return "this is missing; add it"
        case "extra_forbidden":
            near = get_close_matches(str(error["loc"][-1]).lower(), list(_field_names(model)), 1)
            return "there is no such setting; " + (f"write {near[0]}" if near else "remove it")
        case "value_error":
            return error["msg"].removeprefix("Value error, ").rstrip(".")
    wanted = error["msg"].replace("Input should", "it should").replace("Tuple", "the list")
    return f"{wanted.replace('tuple', 'list')}, but it is {str(error['input'])[:60]!r}"


def _field_names(annotation: Any) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, info in annotation.model_fields.items():
            yield info.alias or name
            yield from _field_names(info.annotation)
    for argument in get_args(annotation):
        yield from _field_names(argument)
