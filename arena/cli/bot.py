"""`arena bot`."""

from typing import Annotated

import aiohttp
import typer

from arena.bots.body import Body, Habits
from arena.bots.model import Endpoint, ModelError, ModelMind
from arena.cli import context
from arena.cli.context import Platform, say, tell
from arena.cli.settings import load_settings
from arena.cli.wiring import signed_in
from arena.errors import ArenaError
from arena.log.lock import sole_user


def bot(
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

    async def compete() -> None:
        async with aiohttp.ClientSession() as session, signed_in(account) as (chat, me):
            endpoint = Endpoint(
                session, url, model, max_tokens, settings.bot_key.get_secret_value()
            )
            try:
                await endpoint.complete([{"role": "user", "content": "Hello"}], max_tokens=16)
            except ModelError as error:
                raise ArenaError(
                    f"The model's endpoint does not work: {error}. Check --url, --model and "
                    "ARENA_BOT_KEY."
                ) from None
            with sole_user(settings.db, account.platform, me.id):
                say(f"{me.handle} is listening, with {model} as its mind.")
                mind = ModelMind(endpoint, me, memory, tell)
                body = Body(chat, me, mind, Habits(thinks=0), referee.lower())
                await body.live([account.room] if account.room else [])

    context.run(compete())
