"""Turns prompts into chat messages: names, tags, and pieces that fit."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from adapters.text import utf16_length
from arena.events.interface import Prompt, address
from arena.log.entries import Agent, Ask

# Tags leave out the letters that look like digits, and those that begin names in the questions,
# such as f1, c2, w1, S3 and Q4.
_TAG_LETTERS = "DGHJKLMNVXYZ"
_OWN_QUESTIONS = "Each of you: answer only your own question, and start your reply with its tag."
_FRAME = 48  # characters kept free for a tag and the request to repeat it


class Piece(NamedTuple):
    text: str
    asks: tuple[Ask, ...] = ()


@lru_cache(maxsize=256)
def tags_for(uuid: str, room: str) -> list[str]:
    """A room's tags, in the order of use. They tell nothing about the seed."""
    tags = [f"{letter}{number}" for letter in _TAG_LETTERS for number in range(2, 100)]
    random.Random(f"{uuid}/{room}").shuffle(tags)
    return tags


def tags_needed(prompts: Sequence[Prompt]) -> int:
    if not prompts[0].tagged:
        return 0
    return 1 if len({prompt.text for prompt in prompts}) == 1 else len(prompts)


def pieces_of(
    prompts: Mapping[Agent, Prompt], tags: Sequence[str], lead: str, limit: int
) -> list[Piece]:
    """The messages of one step. An agent's window opens with the last piece of its question."""
    if len({prompt.text for prompt in prompts.values()}) == 1:
        return _one_question(prompts, tags[0] if tags else "", lead, limit)
    blocks = [
        _Block(agent, prompt, tag)
        for (agent, prompt), tag in zip(prompts.items(), tags or [""] * len(prompts), strict=True)
    ]
    pieces: list[Piece] = []
    for group in _grouped(blocks, limit - utf16_length(lead) - len(_OWN_QUESTIONS) - 4):
        if len(group) == 1:
            pieces += _one_question({group[0].agent: group[0].prompt}, group[0].tag, lead, limit)
        else:
            text = _paragraphs(lead, *(b.text for b in group), _OWN_QUESTIONS if tags else "")
            pieces.append(Piece(text, tuple(_ask(b.agent, b.prompt, b.tag, lead) for b in group)))
    return pieces


def split(text: str, limit: int, prefix: str = "") -> list[str]:
    """Cut at a paragraph, a line or a space where possible. Every part starts with `prefix`."""
    room = max(limit - utf16_length(prefix), 200)
    parts: list[str] = []
    while utf16_length(text) > room:
        head = text.encode("utf-16-le")[: 2 * room].decode("utf-16-le", errors="ignore")
        cuts = (head.rfind(mark, len(head) // 3) for mark in ("\n\n", "\n", " "))
        cut = next((found for found in cuts if found > 0), len(head))
        parts.append(text[:cut].rstrip())
        text = text[cut:].lstrip("\n").removeprefix(" ")
    return [prefix + part for part in (*parts, text) if part.strip()]


def untagged_heading(agents: Sequence[Agent]) -> str:
    """Address agents without a tag. A bare name and a colon would read as that agent speaking."""
    return f"To {address(agents)}: "


class _Block(NamedTuple):
    agent: Agent
    prompt: Prompt
    tag: str

    @property
    def text(self) -> str:
        return _heading([self.agent], self.prompt, self.tag) + self.prompt.text


def _grouped(blocks: list[_Block], room: int) -> Iterator[list[_Block]]:
    group: list[_Block] = []
    used = 0
    for block in blocks:
        size = utf16_length(block._replace(tag="X00").text) + 2
        if group and used + size > room:
            yield group
            group, used = [], 0
        group.append(block)
        used += size
    yield group


def _one_question(prompts: Mapping[Agent, Prompt], tag: str, lead: str, limit: int) -> list[Piece]:
    prompt = next(iter(prompts.values()))
    plain_heading = _heading(list(prompts), prompt, "")
    *first, last = split(
        _paragraphs(lead, prompt.text), limit - utf16_length(plain_heading) - _FRAME
    )
    request = f"Start your reply with [{tag}]." if tag else ""
    asks = tuple(_ask(agent, own, tag, lead) for agent, own in prompts.items())
    return [
        *(Piece(_paragraphs(plain_heading + part, "(More follows.)")) for part in first),
        Piece(_paragraphs(_heading(list(prompts), prompt, tag) + last, request), asks),
    ]


def _heading(agents: Sequence[Agent], prompt: Prompt, tag: str) -> str:
    if not tag:
        return untagged_heading(agents) if prompt.named else ""
    return f"{address(agents)} [{tag}]: " if prompt.named else f"[{tag}]: "


def _ask(agent: Agent, prompt: Prompt, tag: str, lead: str) -> Ask:
    question = _paragraphs(lead, prompt.text)
    return Ask(
        agent=agent.handle,
        tag=tag,
        window=prompt.window,
        question=question,
        hints=prompt.hints,
        due=prompt.due,
    )


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)
