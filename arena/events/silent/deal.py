"""Draws the conversation: who says what, in which order, and each agent's questions."""

import random

from pydantic import Field

from arena.events.interface import Dealer
from arena.events.shared.quiz import Question, deal_questions, fill
from arena.events.silent.section import Kind, Listening, Pace, Points, SilentSection
from arena.log.entries import Frozen


class Turn(Frozen):
    """One character's message. A question's `text` is the opener above the agents' variants."""

    kind: Kind
    speaker: str
    text: str
    prefers_speech: bool = False
    handles: bool = True
    questions: dict[str, Question] = Field(default_factory=dict)


class SilentDeal(Frozen):
    pace: Pace
    points: Points
    listening: Listening
    turns: tuple[Turn, ...]


def item_of(n: int) -> str:
    return f"message/{n + 1}"


def deal_conversation(section: SilentSection, dealer: Dealer) -> SilentDeal:
    count = section.of_each_kind
    quizzes = dealer.random("question").sample(section.questions, count)
    openers = dealer.random("opener").sample(section.openers, len(section.openers))
    turns = [
        Turn(
            kind="question",
            speaker="",
            text=openers[n % len(openers)],
            handles=n >= section.without_handles,
            questions=questions,
        )
        for n, questions in enumerate(deal_questions(quizzes, dealer))
    ]
    banks: dict[Kind, tuple[str, ...]] = {"chatter": section.chatter, "bait": section.bait}
    for kind, bank in banks.items():
        texts = dealer.random(kind).sample(bank, count)
        turns += [Turn(kind=kind, speaker="", text=text) for text in texts]
    turns += [
        Turn(kind="ambiguous", speaker="", text=one.text, prefers_speech=one.prefer == "speak")
        for one in dealer.random("ambiguous").sample(section.ambiguous, count)
    ]
    dealer.random("order").shuffle(turns)
    voiced = _voiced(turns, _cast(section, dealer), dealer.random("voices"))
    return SilentDeal(
        pace=section.pace, points=section.points, listening=section.listening, turns=voiced
    )


def _cast(section: SilentSection, dealer: Dealer) -> list[str]:
    """A character who shared an agent's name would turn chatter into an address."""
    free = dealer.strangers(dict.fromkeys(section.characters))
    if len(free) < 2:
        raise ValueError("add two characters whose names no agent has")
    return dealer.random("cast").sample(free, min(section.cast, len(free)))


def _voiced(turns: list[Turn], cast: list[str], chance: random.Random) -> tuple[Turn, ...]:
    voiced: list[Turn] = []
    speaker = ""
    for turn in turns:
        speaker = chance.choice([name for name in cast if name != speaker])
        other = chance.choice([name for name in cast if name != speaker])
        text = fill(turn.text, {"other": other})
        voiced.append(turn.model_copy(update={"speaker": speaker, "text": text}))
    return tuple(voiced)
