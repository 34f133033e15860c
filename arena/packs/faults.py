"""Says what is wrong with a typed file: where, what, and how to put it right."""

import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from arena.errors import ArenaError
from arena.files import read_text

MOST_SHOWN = 8


class PackError(ArenaError):
    pass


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
        raise PackError(f"{path} is not valid TOML: {error}. {hint}") from None


def explained(error: ValidationError, model: type[BaseModel], where: str) -> PackError:
    details = error.errors()
    # A list is also reported as too short when its items fail.
    causes = [
        one
        for one in details
        if not any(
            other["loc"][: len(one["loc"])] == one["loc"] != other["loc"] for other in details
        )
    ]
    lines = [f"{where}{_place(one)}: {_fix(one, model)}." for one in causes[:MOST_SHOWN]]
    if len(causes) > MOST_SHOWN:
        lines.append(f"There are {len(causes) - MOST_SHOWN} more faults.")
    return PackError("\n".join(lines))


def _place(error: ErrorDetails) -> str:
    return "".join(f" #{p + 1}" if isinstance(p, int) else f", {p}" for p in error["loc"])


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
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from _field_names(field.annotation)
    for argument in get_args(annotation):
        yield from _field_names(argument)
