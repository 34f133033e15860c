"""Flags a reply that closely repeats an earlier rival's reply to the same prompt."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from arena.log.entries import Level, Mark
from arena.transcript import Answer, Transcript

Phrase = tuple[str, str, str]

COPY = "copy"
MIN_PHRASES = 12  # fewer can agree by chance
MIN_SHARE = 0.85
_LEVELS = (
    Level(value=0, text="A copy: the item scores 0."),
    Level(value=1, text="Its own work, or too little to tell."),
)
# An engine's standard output is the same for everyone who runs it.
_ENGINE_OUTPUT = re.compile(r"\((?:-->|<->|==>|stv)[^()]*\)|<[^<>]{1,80}>|%[\d.;]+%")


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
            if earlier and (share := _repeated(answer, earlier, keys)) >= MIN_SHARE:
                flagged.add(item)
                yield Mark(
                    item=item,
                    part=COPY,
                    value=1,
                    out_of=1,
                    reason=f"{share:.0%} of its own wording repeats an earlier reply by {rival}.",
                    key="Matching the key, or an engine's standard output, is no evidence.",
                    evidence=(*answer.evidence, *(said.n for said in earlier.said)),
                    sure=False,
                    levels=_LEVELS,
                )
                break


def _repeated(answer: Answer, rival: Answer, keys: str) -> float:
    """The share of the answer's own phrases that the rival had posted before it did."""
    if rival.ask.question != answer.ask.question:
        return 0.0
    own = _phrases(answer.text) - _phrases(answer.ask.question) - _phrases(keys)
    shared = own & _phrases(" ".join(said.text for said in rival.versions))
    if len(own) < MIN_PHRASES or len(shared) < MIN_SHARE * len(own):
        return 0.0
    ours, theirs = _first_posted(answer, shared), _first_posted(rival, shared)
    return sum(n < ours[phrase] for phrase, n in theirs.items()) / len(own)


def _first_posted(answer: Answer, phrases: frozenset[Phrase]) -> dict[Phrase, int]:
    """The entry with which each phrase first stood in the answer, whatever came before it."""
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
