"""Where polling stands: the next update id, whose it is, and when it was reached."""

import time

# Telegram keeps an update for a day, and after an idle week it restarts ids at random. Between
# the two an offset has nothing left to confirm, and kept longer it could swallow new updates.
_USEFUL_SECONDS = 3 * 24 * 3600


def cursor_after(bot: int, update_id: int) -> str:
    return f"{bot}:{update_id + 1}:{int(time.time())}"


def offset_of(bot: int, cursor: str | None) -> int | None:
    """None asks for every update that is not yet confirmed."""
    try:
        owner, offset, reached = map(int, (cursor or "").split(":"))
    except ValueError:
        return None
    return offset if owner == bot and time.time() - reached < _USEFUL_SECONDS else None
