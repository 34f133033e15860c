"""Settings, from the environment or from .env in the current folder."""

import io
import os
import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from dotenv.parser import parse_stream
from pydantic import AfterValidator, BaseModel, SecretStr, ValidationError, create_model

from adapters.platforms import CHOICES, DEFAULT_PLATFORM, PLATFORMS
from arena.errors import ArenaError
from arena.files import read_text

ENV_FILE = Path(".env")
PREFIX = "ARENA_"
# A pasted value often has these characters at its ends, and they are taken off.
_PASTED_WITH = " \t\"'“”‘’\u00a0\u200b\ufeff"


class Account(NamedTuple):
    platform: str
    token: SecretStr
    room: str
    api_url: str


def _checked_url(url: str) -> str:
    if not re.match(r"https?://[^\s/]\S*\Z", url, re.IGNORECASE):
        raise ValueError("write a whole address that starts with http:// or https://")
    return url.rstrip("/")


def _with_home_folder(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError("no such home folder is known; write ~/name or a whole path") from None


Url = Annotated[str, AfterValidator(_checked_url)]


class Settings(BaseModel):
    """`AllSettings` adds a token, a main room and an API address for each platform."""

    db: Annotated[Path, AfterValidator(_with_home_folder)] = Path("arena.db")
    public_url: Url = ""
    organisers: str = ""
    judge_url: Url = ""
    judge_model: str = ""
    judge_key: SecretStr = SecretStr("")
    bot_token: SecretStr = SecretStr("")
    bot_key: SecretStr = SecretStr("")

    def model_judge(self) -> tuple[str, str, str] | None:
        """Its address, model and key, if it is set up."""
        endpoint = self.judge_url, self.judge_model, self.judge_key.get_secret_value()
        return endpoint if self.judge_url and self.judge_model else None

    def platform(self, wanted: str | None = None) -> str:
        """The platform that was asked for, or else the first that has a token."""
        if wanted and wanted.lower() not in PLATFORMS:
            raise ArenaError(f"There is no platform {wanted!r}. Choose {CHOICES}.")
        return wanted.lower() if wanted else next(iter(self.with_tokens()), DEFAULT_PLATFORM.name)

    def with_tokens(self) -> list[str]:
        return [name for name in PLATFORMS if getattr(self, f"{name}_token")]

    def account(self, wanted: str | None = None) -> Account:
        """The account on a platform. Its token and room may be empty."""
        name = self.platform(wanted)
        parts = ("token", PLATFORMS[name].room_word, "api_url")
        return Account(name, *(getattr(self, f"{name}_{part}") for part in parts))

    def referee(self, wanted: str | None = None) -> Account:
        """The account, which must have a token and a room."""
        account = self.account(wanted)
        platform = PLATFORMS[account.platform]
        if not account.token:
            name = platform.setting("token")
            raise ArenaError(f"{name} is not set. Run `arena init`, or try `arena demo` without.")
        if not account.room:
            raise ArenaError(f"{platform.setting('room')} is not set. `arena init` finds it.")
        return account


def _with_platforms() -> type[Settings]:
    fields: dict[str, Any] = {}
    for name, platform in PLATFORMS.items():
        fields[f"{name}_token"] = SecretStr, SecretStr("")
        fields[f"{name}_{platform.room_word}"] = str, ""
        fields[f"{name}_api_url"] = Url, ""
    return create_model("AllSettings", __base__=Settings, **fields)


AllSettings = _with_platforms()


def load_settings() -> Settings:
    """The environment outranks the file. An empty value counts as none."""
    values = _from_file()
    for name, value in os.environ.items():
        if name.upper().startswith(PREFIX) and value:
            values[name[len(PREFIX) :].lower()] = value
    trimmed = {name: value.strip(_PASTED_WITH) for name, value in values.items()}
    try:
        return AllSettings.model_validate({name: value for name, value in trimmed.items() if value})
    except ValidationError as error:
        first = error.errors()[0]
        name, fix = str(first["loc"][0]).upper(), first["msg"].removeprefix("Value error, ")
        raise ArenaError(f"{PREFIX}{name} is wrong: {fix}.") from None


def _from_file() -> dict[str, str]:
    """Other programs' lines are left alone. No message quotes a value, as it may be a token."""
    values = {}
    for line in parse_stream(io.StringIO(read_text(ENV_FILE) if ENV_FILE.is_file() else "")):
        text = line.original.string
        number = line.original.line + text[: len(text) - len(text.lstrip())].count("\n")
        if (line.error or (line.key and line.value is None)) and PREFIX in text.upper():
            raise ArenaError(f"{ENV_FILE}, line {number} cannot be read. Write it as NAME=value.")
        if not (line.key or "").upper().startswith(PREFIX):
            continue
        name = str(line.key)[len(PREFIX) :].lower()
        if name in AllSettings.model_fields:
            values[name] = line.value or ""
        elif near := get_close_matches(name, list(AllSettings.model_fields), 1):
            meant = PREFIX + near[0].upper()
            _warn_once(f"{ENV_FILE}, line {number} is ignored. Is it meant as {meant}?")
    return values


@cache
def _warn_once(text: str) -> None:
    """A command loads the settings several times."""
    typer.echo(text, err=True)
