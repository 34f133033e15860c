"""One judge's view of the cards: their ids, labels and order are that judge's alone."""

import hashlib
import json
from collections.abc import Iterable

from arena.judging.cards import Card
from arena.log.entries import MarkId

# No digits and no vowels, so that a spreadsheet takes no id for a number, a date or a word.
_LETTERS = "bcdfghjklmnpqrstvwxz"
_ID_LENGTH = 10


class Deck:
    def __init__(self, uuid: str, judge: str, cards: Iterable[Card]) -> None:
        self._uuid = uuid
        self.judge = judge
        self.cards = {
            self.card_id(card.marks[0], card.hearing): card
            for card in sorted(cards, key=self._place)
        }
        self._by_mark = {mark: card for card in self.cards.values() for mark in card.marks}

    def card_id(self, mark: MarkId, hearing: int) -> str:
        """A dispute gives its card a new id, so that no older page or sheet can answer it."""
        return self.id_of(*mark, str(hearing)) if hearing else self.id_of(*mark)

    def id_of(self, *subject: str) -> str:
        """It does not depend on the judge's link, so a spreadsheet outlives that."""
        digest = hashlib.sha256(json.dumps([self._uuid, self.judge, *subject]).encode()).digest()
        return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_ID_LENGTH])

    def card_with(self, mark: MarkId) -> Card | None:
        return self._by_mark.get(mark)

    def _place(self, card: Card) -> tuple[str, ...]:
        """Shuffled, but with the answers to one task in a row, so that it is read once."""
        mark = card.marks[0]
        task = mark.event, mark.item, mark.part
        return *(self.id_of(*task[:depth]) for depth in (1, 2, 3)), self.id_of(*mark)


def is_id(text: str) -> bool:
    return len(text) == _ID_LENGTH and set(text) <= set(_LETTERS)


def label_of(card_id: str) -> str:
    return f"Agent {card_id[-3:].upper()}"
