"""Settings, from the environment or from .env in the current folder."""

import io
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import typer
from dotenv.parser import parse_stream
from pydantic import SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from arena.errors import ArenaError
from arena.files import read_text

ENV_FILE = Path(".env")
PREFIX = "ARENA_"
PLATFORMS = {"telegram": "ARENA_TELEGRAM_CHAT", "discord": "ARENA_DISCORD_CHANNEL"}
_PASTED_WITH = " \t\"'“”‘’\u00a0\u200b\ufeff"


class Account(NamedTuple):
    platform: str
    token: SecretStr
    room: str
    api_url: str


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    db: Path = Path("arena.db")
    telegram_token: SecretStr = SecretStr("")
    telegram_chat: str = ""
    telegram_api_url: str = ""
    discord_token: SecretStr = SecretStr("")
    discord_channel: str = ""
    discord_api_url: str = ""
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

    @field_validator("telegram_api_url", "discord_api_url", "public_url", "judge_url")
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
        """Telegram, unless only Discord is set up."""
        if wanted and wanted.lower() not in PLATFORMS:
            raise ArenaError(f"There is no platform {wanted!r}. Choose telegram or discord.")
        only_discord = self.discord_token and not self.telegram_token
        return wanted.lower() if wanted else "discord" if only_discord else "telegram"

    def account(self, wanted: str | None = None) -> Account:
        """Its token and room may be empty."""
        if self.platform(wanted) == "discord":
            return Account(
                "discord", self.discord_token, self.discord_channel, self.discord_api_url
            )
        return Account("telegram", self.telegram_token, self.telegram_chat, self.telegram_api_url)

    def referee(self, wanted: str | None = None) -> Account:
        account = self.account(wanted)
        if not account.token:
            name = f"{PREFIX}{account.platform.upper()}_TOKEN"
            raise ArenaError(f"{name} is not set. Run `arena init`, or try `arena demo` without.")
        if not account.room:
            raise ArenaError(f"{PLATFORMS[account.platform]} is not set. `arena init` finds it.")
        return account


def load_settings() -> Settings:
    try:
        return Settings(**_from_file())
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
        if name in Settings.model_fields:
            values[name] = line.value
        elif near := get_close_matches(name, list(Settings.model_fields), 1):
            meant = PREFIX + near[0].upper()
            typer.echo(f"{ENV_FILE}, line {number} is ignored. Is it meant as {meant}?", err=True)
    return values
