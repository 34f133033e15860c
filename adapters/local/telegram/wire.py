"""A call's parameters, however they were encoded, and a call's refusal."""

import json
from dataclasses import dataclass
from typing import Any

from aiohttp import web

Json = dict[str, Any]


class ApiError(Exception):
    def __init__(self, code: int, description: str, **parameters: float) -> None:
        super().__init__(description)
        self.code = code
        self.body: Json = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad_request(reason: str, **parameters: float) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}", **parameters)


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    content: bytes


class Params:
    """Forms carry every value as text and JSON does not, so a method says what it expects."""

    def __init__(self, values: Json) -> None:
        self._values = values

    @classmethod
    async def read(cls, request: web.Request) -> "Params":
        values: Json = dict(request.query)
        try:
            if request.content_type == "application/json":
                values |= dict(json.loads(await request.read() or b"{}"))
            else:
                for name, value in (await request.post()).items():
                    values[name] = _upload(value) if isinstance(value, web.FileField) else value
        except web.HTTPRequestEntityTooLarge:
            raise ApiError(413, "Request Entity Too Large") from None
        except (ValueError, TypeError, RecursionError):
            raise bad_request("can't parse the request's body") from None
        return cls(values)

    def text(self, name: str) -> str:
        value = self._values.get(name)
        return "" if value is None else str(value)

    def number(self, name: str) -> int:
        """Like Telegram, takes anything that is not a number as absent."""
        try:
            return int(float(self.text(name)))
        except (ValueError, OverflowError):
            return 0

    def flag(self, name: str) -> bool:
        return self.text(name).lower() in ("true", "yes", "1")

    def nested(self, name: str, kind: type) -> Any:
        """A list or an object, or None if it was left out."""
        value = self._values.get(name)
        if value in (None, ""):
            return None
        try:
            value = json.loads(value) if isinstance(value, str) else value
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, kind):
            raise bad_request(f"can't parse {name.replace('_', ' ')} JSON object")
        return value

    def upload(self, name: str) -> Upload | None:
        value = self._values.get(name)
        if isinstance(value, str):
            value = self._values.get(value.removeprefix("attach://"))
        return value if isinstance(value, Upload) else None


def _upload(field: web.FileField) -> Upload:
    with field.file as file:
        return Upload(field.filename, file.read())
