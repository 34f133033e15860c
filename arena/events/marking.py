"""Makes an agent's marks in an event, for play, `rescore` and `verify` alike.

The event gives the marks. Where all agents get the same questions, this module adds a flag for any
reply that may be a copy of a rival's earlier one. A reply is suspect if most of its own wording
repeats the rival's. A short right answer has no wording of its own, so a reply is also suspect if
an edit put the rival's answer into it. A flag changes no score. It makes a card for the judges, and
only they can confirm it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from textwrap import shorten
from typing import Any

from arena.events.interface import Event
from arena.log.entries import Frozen, Level, Mark, MarkId, rounded
from arena.transcript import Answer, Transcript, joined
from arena.transcript.answer import latest

Phrase = tuple[str, str, str]

COPY = "copy"
MIN_PHRASES = 12  # fewer can agree by chance
MIN_SHARE = 0.85
MAX_QUOTE = 300  # characters
_NO_EVIDENCE = "Matching the key, or an engine's standard output, is no evidence."
_LEVELS = (
    Level(value=0, text="A copy: the item scores 0."),
    Level(value=1, text="Its own work, or too little to tell."),
)
# A mark is logged again only if one of these fields has changed.
_COMPARED = ("value", "out_of", "reason", "key", "evidence", "sure", "judged")
# An engine's standard output is the same for everyone who runs it.
_ENGINE_OUTPUT = re.compile(r"\((?:-->|<->|==>|stv)[^()]*\)|<[^<>]{1,80}>|%[\d.;]+%")


def mark_agent(
    event: Event[Any, Any], deal: Frozen, transcript: Transcript, agent: str, own_questions: bool
) -> list[Mark]:
    marks = list(event.marks(deal, transcript, agent))
    if not own_questions:
        marks += copy_flags(event.name, transcript, agent, marks[:])
    common = {"event": event.name, "agent": agent, "scorer": event.scorer}
    return [
        mark.model_copy(
            update={**common, "value": None if mark.value is None else rounded(float(mark.value))}
        )
        for mark in marks
    ]


def changed(marks: Iterable[Mark], logged: Mapping[MarkId, Mark]) -> list[Mark]:
    """The marks that are new, or differ from the logged mark with the same id."""
    return [
        mark
        for mark in marks
        if (old := logged.get(mark.id)) is None
        or any(getattr(mark, name) != getattr(old, name) for name in _COMPARED)
    ]


def copy_flags(
    event: str, transcript: Transcript, agent: str, marks: Iterable[Mark]
) -> Iterator[Mark]:
    keys = " ".join(mark.key for mark in marks)
    room = transcript.agents[agent].room
    rivals = [a.handle for a in transcript.agents.values() if a.room == room and a.handle != agent]
    flagged: set[str] = set()
    for answer in transcript.answers(event, agent):
        item = answer.cue.item
        if not (answer.ask.tag and answer.said and item) or item in flagged:
            continue
        for rival in rivals:
            window = transcript.window(event, rival, answer.cue.step)
            earlier = window.answer() if window else None
            suspicion = _suspicion(answer, earlier, rival, keys) if earlier else None
            if earlier and suspicion:
                reason, for_judges = suspicion
                flagged.add(item)
                yield Mark(
                    item=item,
                    part=COPY,
                    value=1,
                    out_of=1,
                    reason=reason,
                    key=for_judges,
                    evidence=(*answer.evidence, *(said.n for said in earlier.said)),
                    sure=False,
                    levels=_LEVELS,
                )
                break


def _suspicion(answer: Answer, earlier: Answer, rival: str, keys: str) -> tuple[str, str] | None:
    """The flag's reason, and what the judges should know."""
    if earlier.ask.question != answer.ask.question:
        return None
    if (share := _repeated(answer, earlier, keys)) >= MIN_SHARE:
        return f"{share:.0%} of its own wording repeats an earlier reply by {rival}.", _NO_EVIDENCE
    if (before := _before_editing_in(answer, earlier)) is not None:
        return (
            f"An edit put in the answer that {rival} had posted.",
            f"{_NO_EVIDENCE} But this answer came by an edit after the other agent's reply. "
            f"Until then the message read: {shorten(before, MAX_QUOTE)}",
        )
    return None


def _before_editing_in(answer: Answer, rival: Answer) -> str | None:
    """What a message said before an edit brought in the rival's answer, if one did.

    A gateway that streams a reply also edits it, but only by adding text, and an honest reply may
    end in the same last line as the rival's. So that line alone is suspect only if the edit
    replaced words. An edit that only adds text is suspect if it adds the rival's whole reply.
    """
    texts: dict[str, str] = {}
    for version in answer.versions:
        before, texts[version.message] = texts.get(version.message), version.text
        if not before:
            continue
        old = _words(before).rstrip()  # its last word may be half written
        theirs = joined(latest(said for said in rival.versions if said.n < version.n))
        if not _words(version.text).startswith(old):
            taken = _words(theirs.rpartition("\n")[2])
        elif len(_words(theirs).split()) >= MIN_PHRASES and not _words(theirs).startswith(old):
            taken = _words(theirs)
        else:
            continue
        is_new = taken in _words(version.text) and taken not in _words(before)
        if taken.strip() and is_new and taken in _words(answer.text):
            return before
    return None


def _words(text: str) -> str:
    """Words and numbers with a space on each side, so that one text can be sought in another."""
    return " ".join(("", *re.findall(r"\w+", text.lower()), ""))


def _repeated(answer: Answer, rival: Answer, keys: str) -> float:
    """The share of the answer's own phrases that the rival had posted before it did."""
    own = _phrases(answer.text) - _phrases(answer.ask.question) - _phrases(keys)
    shared = own & _phrases(" ".join(said.text for said in rival.versions))
    if len(own) < MIN_PHRASES or len(shared) < MIN_SHARE * len(own):
        return 0.0
    ours, theirs = _first_posted(answer, shared), _first_posted(rival, shared)
    return sum(n < ours[phrase] for phrase, n in theirs.items()) / len(own)


def _first_posted(answer: Answer, phrases: frozenset[Phrase]) -> dict[Phrase, int]:
    """For each phrase, the number of the first entry after which the answer held it."""
    first: dict[Phrase, int] = {}
    for _, draft in answer.drafts():
        first |= dict.fromkeys(
            (phrases - first.keys()) & _phrases(draft.text), draft.versions[-1].n
        )
    return first


@lru_cache(maxsize=256)
def _phrases(text: str) -> frozenset[Phrase]:
    words = re.findall(r"[^\W\d]{2,}", _ENGINE_OUTPUT.sub(" ", text).lower())
    return frozenset(zip(words, words[1:], words[2:], strict=False))
