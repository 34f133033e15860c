"""Reads files that people have saved, whatever editor and system saved them."""

from pathlib import Path

from adapters.text import NotTextError, text_from
from arena.errors import ArenaError

MEGABYTE = 1024 * 1024


def read_text(path: Path, limit: int = 5 * MEGABYTE) -> str:
    """The text with plain newlines. `limit` is in bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise ArenaError(f"There is no file {path}. Check its name.") from None
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}. Name a readable file.") from None
    if len(data) > limit:
        raise ArenaError(f"{path} is over the limit of {limit / MEGABYTE:g} MB. Make it smaller.")
    return decode_text(data, str(path))


def decode_text(data: bytes, name: str) -> str:
    try:
        return text_from(data).replace("\r\n", "\n").replace("\r", "\n")
    except NotTextError as error:
        raise ArenaError(f"{name} {error}") from None


def write_file(path: Path, content: bytes, private: bool = False) -> None:
    """All or nothing, so that a full disk never leaves half a file in place of a whole one."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a pipe or a device cannot be replaced
            return
        path = path.resolve()
        draft = path.with_name(f".{path.name}.part")
        try:
            draft.unlink(missing_ok=True)  # one left by a crash would keep its mode
            draft.touch(0o600 if private else 0o666)
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ArenaError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
