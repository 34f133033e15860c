"""Flags a reply that closely repeats an earlier rival's reply to the same prompt."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from arena.log.entries import Level, Mark
from arena.transcript import Answer, Transcript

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
    """The share of the answer's own phrases that the rival had posted before it began."""
    if rival.ask.question != answer.ask.question:
        return 0.0
    before = " ".join(said.text for said in rival.versions if said.n < answer.versions[0].n)
    own = _phrases(answer.text) - _phrases(answer.ask.question) - _phrases(keys)
    return len(own & _phrases(before)) / len(own) if len(own) >= MIN_PHRASES else 0.0


@lru_cache(maxsize=256)
def _phrases(text: str) -> frozenset[tuple[str, str, str]]:
    words = re.findall(r"[^\W\d]{2,}", _ENGINE_OUTPUT.sub(" ", text).lower())
    return frozenset(zip(words, words[1:], words[2:], strict=False))
