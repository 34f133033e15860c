"""Where a server listens, and the address under which people reach it."""

import errno
import socket
from urllib.parse import urlsplit

from arena.errors import ArenaError

BACKLOG = 1024  # a crowd follows a link at the same moment


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise ArenaError(f"{port} is not a port. Give --port from 1 to 65535, or 0 for a free one.")
    try:
        found = socket.getaddrinfo(host.strip(" []") or "127.0.0.1", port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        return socket.create_server(address, family=family, backlog=BACKLOG)
    except (OSError, ValueError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            why = f"Port {port} is in use. Stop what uses it, or choose another with --port."
        elif code == errno.EACCES:
            why = f"You may not listen on port {port}. Choose one above 1023 with --port."
        else:
            why = (
                f"{host!r} is not an address of this machine. "
                "Give --host 127.0.0.1 for this machine alone, or 0.0.0.0 for its whole network."
            )
        raise ArenaError(why) from None


def root_url(listener: socket.socket, public_url: str = "") -> str:
    """Without a slash at its end."""
    if public_url.strip():
        return _checked(public_url.strip()).rstrip("/")
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or any(sign in url for sign in "?# "):
        raise ArenaError(
            "ARENA_PUBLIC_URL is not a plain web address. "
            "Set it to one like https://example.org/games, or leave it empty."
        )
    return url
