"""Reads files that people have saved, whatever editor and system saved them."""

import codecs
from pathlib import Path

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
    has_wide_mark = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if has_wide_mark else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise ArenaError(f"{name} is not text. Save it as plain text in UTF-8.")


def write_file(path: Path, content: bytes, private: bool = False) -> None:
    """All or nothing, so that a full disk never leaves half a file in place of a whole one."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a pipe or a device cannot be replaced
            return
        path = path.resolve()
        draft = path.with_name(f".{path.name}.part")
        try:
            draft.touch(0o600 if private else 0o666)
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ArenaError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
