"""Turns prompts into chat messages: names, tags, and pieces that fit."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    """One chat message, and the windows that it opens."""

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
        tag = tags[0] if tags else ""
        return _one_text([_Question(*pair, tag) for pair in prompts.items()], lead, limit)
    questions = [
        _Question(agent, prompt, tag)
        for (agent, prompt), tag in zip(prompts.items(), tags or [""] * len(prompts), strict=True)
    ]
    pieces: list[Piece] = []
    for group in _grouped(questions, limit - utf16_length(lead) - len(_OWN_QUESTIONS) - 4):
        if len(group) == 1:
            pieces += _one_text(group, lead, limit)
        else:
            text = _paragraphs(lead, *(one.text for one in group), _OWN_QUESTIONS if tags else "")
            pieces.append(Piece(text, tuple(one.ask(lead) for one in group)))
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


class _Question(NamedTuple):
    agent: Agent
    prompt: Prompt
    tag: str

    @property
    def text(self) -> str:
        return _heading([self.agent], self.prompt, self.tag) + self.prompt.text

    def ask(self, lead: str) -> Ask:
        return Ask(
            agent=self.agent.handle,
            tag=self.tag,
            window=self.prompt.window,
            question=_paragraphs(lead, self.prompt.text),
            hints=self.prompt.hints,
            due=self.prompt.due,
        )


def _grouped(questions: Iterable[_Question], limit: int) -> Iterator[list[_Question]]:
    """As many questions at a time as fit into one message, whatever tags they have."""
    group: list[_Question] = []
    used = 0
    for question in questions:
        size = utf16_length(question._replace(tag="X00").text) + 2
        if group and used + size > limit:
            yield group
            group, used = [], 0
        group.append(question)
        used += size
    yield group


def _one_text(questions: Sequence[_Question], lead: str, limit: int) -> list[Piece]:
    """The messages for questions that have the same text and tag, so that it is posted once."""
    agents = [one.agent for one in questions]
    prompt, tag = questions[0].prompt, questions[0].tag
    plain_heading = _heading(agents, prompt, "")
    *first, last = split(
        _paragraphs(lead, prompt.text), limit - utf16_length(plain_heading) - _FRAME
    )
    request = f"Start your reply with [{tag}]." if tag else ""
    asks = tuple(one.ask(lead) for one in questions)
    return [
        *(Piece(_paragraphs(plain_heading + part, "(More follows.)")) for part in first),
        Piece(_paragraphs(_heading(agents, prompt, tag) + last, request), asks),
    ]


def _heading(agents: Sequence[Agent], prompt: Prompt, tag: str) -> str:
    if not tag:
        return untagged_heading(agents) if prompt.named else ""
    return f"{address(agents)} [{tag}]: " if prompt.named else f"[{tag}]: "


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)
