"""`arena bot`."""

from contextlib import suppress
from typing import Annotated

import typer

from arena.bots.client import BotClient, Habits
from arena.bots.model import ModelResponder
from arena.cli.context import Platform
from arena.cli.printing import print_line, print_progress
from arena.cli.settings import load_settings
from arena.cli.wiring import signed_in
from arena.errors import ArenaError
from arena.log.lock import sole_poller
from arena.model_client import OutOfTokensError, SettingNames, model_client

_NAMES = SettingNames("--url", "--model", "ARENA_BOT_KEY", "--max-tokens")
_PATIENCE = 180.0  # real seconds for one answer


async def bot(
    url: Annotated[str, typer.Option(help="An OpenAI-compatible endpoint, up to /v1.")],
    model: Annotated[str, typer.Option(help="The model's name there.")],
    referee: Annotated[
        str, typer.Option(help="The referee's id. By default whoever opens a tournament.")
    ] = "",
    max_tokens: Annotated[int, typer.Option(min=1, help="The longest answer.")] = 1200,
    memory: Annotated[int, typer.Option(min=0, help="Characters of chat to remember.")] = 24000,
    platform: Platform = None,
) -> None:
    """Compete with a bare language model, until Ctrl-C.

    Its bot's token is ARENA_BOT_TOKEN, or else the platform's. The endpoint's key is ARENA_BOT_KEY.
    """
    settings = load_settings()
    account = settings.account(platform)
    account = account._replace(token=settings.bot_token or account.token)
    if not account.token:
        raise ArenaError("ARENA_BOT_TOKEN is not set. Give it the token of a bot of its own.")
    key = settings.bot_key.get_secret_value()
    async with (
        model_client(url, model, key, _NAMES, _PATIENCE) as client,
        signed_in(account) as (chat, me),
    ):
        with suppress(OutOfTokensError):  # a thinking model needs more, but it does answer
            await client.complete([{"role": "user", "content": "Hello"}], max_tokens=16)
        with sole_poller(account.token.get_secret_value()):
            print_line(f"{me.handle} is listening, and answers with {model}.")
            responder = ModelResponder(client, max_tokens, me, memory, print_progress)
            bot_client = BotClient(chat, me, responder, Habits(thinks=0), referee.lower())
            await bot_client.live([account.room] if account.room else [])
