"""What the reference skills of the Masters make of a list of messages. Nothing is kept.

The scripted model thinks with this, without the faculty of bulk computing. For that it saves the
messages to a file, and has its gateway run this module: thinking.py NAME HANDLE FILE.
"""

import asyncio
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from adapters.chat import Author
from arena.bots.client import hear
from arena.bots.masters import masters_responder
from arena.bots.skills import Faculty

# Questions that need a computer. Their answers leave nothing to remember.
BULK = re.compile("Find the best derivation of each query from|probability that it is true")
_FRAMED = re.compile(r"^<message>\n(.*?)\n</message>$", re.DOTALL | re.MULTILINE)


class Thought(NamedTuple):
    reply: str  # with its tag; empty for silence
    appointments: list[tuple[float, str]]  # what to post after how many seconds


def framed(messages: list[str]) -> str:
    return "".join(f"<message>\n{message}\n</message>\n" for message in messages)


def unframed(text: str) -> list[str]:
    return _FRAMED.findall(text)


async def think(me: Author, messages: list[str], lacks: Faculty | None) -> Thought:
    """About the last message, having heard the others."""
    responder, begun = masters_responder(me, lacks), ""
    appointments: list[tuple[float, str]] = []
    for message in (*(one for one in messages[:-1] if not BULK.search(one)), messages[-1]):
        appointments.clear()
        heard = replace(hear(message, me), post_later=lambda *due: appointments.append(due))
        if heard.for_me:
            heard = replace(heard, text=begun + heard.text)
            begun = heard.text + "\n\n" if heard.continues else ""
        reply = None if heard.continues else await responder.reply(heard)
    return Thought(f"[{heard.tag}]\n{reply}" if reply and heard.tag else reply or "", appointments)


if __name__ == "__main__":
    name, handle, file_name = sys.argv[1:]
    saved = unframed(Path(file_name).read_text())
    print(asyncio.run(think(Author("", handle, name, is_bot=True), saved, None)).reply)
