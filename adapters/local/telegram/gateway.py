"""One address for all of an agent's calls, in place of the proxy that OmegaClaw runs behind.

Such an agent holds no secrets. It calls `<address>/telegram/<method>` without a token, asks
`<address>/auth/status` whether its users must sign in, and sends its model's calls to
`<address>/<provider>/<call>` without a key. Those go to a relay, whichever provider they name.
"""

import hashlib
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from adapters.local.telegram.model import Bot

MODEL_CALLS = ("chat/completions", "responses", "embeddings")

# From one of those calls and its JSON body to the reply's status and JSON body.
Relay = Callable[[str, bytes], Awaitable[tuple[int, bytes]]]


class Gateway(NamedTuple):
    bot: Bot
    relay: Relay


def gateway_name(token: str, secret: str) -> str:
    """The same on every run, and known only to those who know both the token and the secret."""
    return hashlib.sha256((token + secret).encode()).hexdigest()[:16]
