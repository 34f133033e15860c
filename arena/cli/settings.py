"""Settings, from the environment or from .env in the current folder."""

import io
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import typer
from dotenv.parser import parse_stream
from pydantic import SecretStr, ValidationError, create_model, field_validator, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from adapters.platforms import CHOICES, PLATFORMS, USUAL
from arena.errors import ArenaError
from arena.files import read_text

ENV_FILE = Path(".env")
PREFIX = "ARENA_"
_PASTED_WITH = " \t\"'“”‘’\u00a0\u200b\ufeff"


class Account(NamedTuple):
    platform: str
    token: SecretStr
    room: str
    api_url: str


def room_setting(platform: str) -> str:
    return f"{PREFIX}{platform}_{PLATFORMS[platform].room_word}".upper()


class Settings(BaseSettings):
    """`AllSettings` adds a token, a main room and an API address for each platform."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    db: Path = Path("arena.db")
    public_url: str = ""
    organisers: str = ""
    judge_url: str = ""
    judge_model: str = ""
    judge_key: SecretStr = SecretStr("")
    bot_token: SecretStr = SecretStr("")
    bot_key: SecretStr = SecretStr("")

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """The file comes in as arguments, because the library reads neither BOM nor UTF-16."""
        return env_settings, init_settings

    @model_validator(mode="before")
    @classmethod
    def _trimmed(cls, values: dict[str, Any]) -> dict[str, Any]:
        trimmed = {name: str(value).strip(_PASTED_WITH) for name, value in values.items()}
        return {name: value for name, value in trimmed.items() if value}

    @field_validator(
        *(f"{name}_api_url" for name in PLATFORMS), "public_url", "judge_url", check_fields=False
    )
    @classmethod
    def _address(cls, url: str) -> str:
        if url and not re.match(r"https?://[^\s/]\S*\Z", url, re.IGNORECASE):
            raise ValueError("write a whole address that starts with http:// or https://")
        return url.rstrip("/")

    @field_validator("db")
    @classmethod
    def _at_home(cls, path: Path) -> Path:
        try:
            return path.expanduser()
        except RuntimeError:
            raise ValueError("no such home folder is known; write ~/name or a whole path") from None

    def platform(self, wanted: str | None = None) -> str:
        """By default the first that has a token."""
        if wanted and wanted.lower() not in PLATFORMS:
            raise ArenaError(f"There is no platform {wanted!r}. Choose {CHOICES}.")
        return wanted.lower() if wanted else next(iter(self.with_tokens()), USUAL.name)

    def with_tokens(self) -> list[str]:
        return [name for name in PLATFORMS if getattr(self, f"{name}_token")]

    def account(self, wanted: str | None = None) -> Account:
        """Its token and room may be empty."""
        name = self.platform(wanted)
        parts = ("token", PLATFORMS[name].room_word, "api_url")
        return Account(name, *(getattr(self, f"{name}_{part}") for part in parts))

    def referee(self, wanted: str | None = None) -> Account:
        account = self.account(wanted)
        if not account.token:
            name = f"{PREFIX}{account.platform.upper()}_TOKEN"
            raise ArenaError(f"{name} is not set. Run `arena init`, or try `arena demo` without.")
        if not account.room:
            raise ArenaError(f"{room_setting(account.platform)} is not set. `arena init` finds it.")
        return account


def _with_platforms() -> type[Settings]:
    fields: dict[str, Any] = {}
    for name, platform in PLATFORMS.items():
        fields[f"{name}_token"] = SecretStr, SecretStr("")
        fields[f"{name}_{platform.room_word}"] = fields[f"{name}_api_url"] = str, ""
    return create_model("AllSettings", __base__=Settings, **fields)


AllSettings = _with_platforms()


def load_settings() -> Settings:
    try:
        return AllSettings(**_from_file())
    except ValidationError as error:
        first = error.errors()[0]
        name, fix = str(first["loc"][0]).upper(), first["msg"].removeprefix("Value error, ")
        raise ArenaError(f"{PREFIX}{name} is wrong: {fix}.") from None


def _from_file() -> dict[str, Any]:
    """Other programs' lines are left alone. No message quotes a value, as it may be a token."""
    values: dict[str, Any] = {}
    for line in parse_stream(io.StringIO(read_text(ENV_FILE) if ENV_FILE.is_file() else "")):
        text = line.original.string
        number = line.original.line + text[: len(text) - len(text.lstrip())].count("\n")
        if (line.error or (line.key and line.value is None)) and PREFIX in text.upper():
            raise ArenaError(f"{ENV_FILE}, line {number} cannot be read. Write it as NAME=value.")
        if not (line.key or "").upper().startswith(PREFIX):
            continue
        name = str(line.key)[len(PREFIX) :].lower()
        if name in AllSettings.model_fields:
            values[name] = line.value
        elif near := get_close_matches(name, list(AllSettings.model_fields), 1):
            meant = PREFIX + near[0].upper()
            typer.echo(f"{ENV_FILE}, line {number} is ignored. Is it meant as {meant}?", err=True)
    return values
