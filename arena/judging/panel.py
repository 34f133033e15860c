"""The judging of one tournament: each judge's cards, and the recording of verdicts.

A panel follows the tournament's log, so it sees what any process has written. Callers first ask it
for the entries that a declaration or a verdict needs, and then `record` them together. That lets a
spreadsheet be checked in full before any of it is stored.
"""

from arena.errors import ArenaError
from arena.judging.cards import Card, Deck, cards_of
from arena.log.entries import (
    Corrected,
    Disputed,
    Entry,
    JudgeDeclared,
    JudgingClosed,
    Mark,
    MarkId,
    Unscored,
    Verdict,
)
from arena.records import ScoredJournal
from arena.scoring import JUDGES

MAX_COMMENT = 1000
QUESTIONS = {
    "watched": "Did you watch this tournament, or read its chat, replay or results?",
    "owns_agent": "Do you own, run or help to build one of its agents?",
}


class RefusedError(ArenaError):
    """The tournament takes no verdicts now."""


class FinalError(RefusedError):
    """The tournament takes no verdicts because its result is final."""


class Panel:
    def __init__(self, journal: ScoredJournal) -> None:
        self.journal = journal
        self.sheet = journal.sheet
        self._cards: list[Card] | None = None
        self._decks: dict[str, Deck] = {}
        journal.follow(self._forget_old_cards)

    def deck(self, judge: str) -> Deck:
        if self._cards is None:
            self._cards, self._decks = cards_of(self.journal.entries, self.sheet), {}
        if judge not in self._decks:
            self._decks[judge] = Deck(self.journal.opened.uuid, judge, self._cards)
        return self._decks[judge]

    def open_cards(self, judge: str) -> dict[str, Card]:
        """The cards that take verdicts: all until the result is final, and then those reopened."""
        return {name: card for name, card in self.deck(judge).cards.items() if self.is_open(card)}

    def is_open(self, card: Card) -> bool:
        return any(map(self.sheet.takes_verdicts, card.marks))

    def verdict(self, judge: str, card: Card) -> Verdict | None:
        """The judge's verdict, once it covers every mark of the card that takes one."""
        marks = [*filter(self.sheet.takes_verdicts, card.marks)] or card.marks
        given = [self._given(judge, mark) for mark in marks]
        return given[0] if all(given) else None

    def progress(self, judge: str) -> tuple[int, int]:
        """How many cards the judge has scored, and of how many that are open."""
        cards = self.open_cards(judge).values()
        return sum(self.verdict(judge, card) is not None for card in cards), len(cards)

    def is_last_verdict(self, judge: str, card: Card) -> bool:
        """Whether this judge's verdict on this card is the only one that is still missing."""
        missing = [
            (name, one)
            for one in self.open_cards(judge).values()
            for name in JUDGES
            if not self.verdict(name, one)
        ]
        return missing == [(judge, card)]

    def check_ended(self) -> None:
        number = self.journal.tournament
        if self.sheet.status == "unfinished":
            raise RefusedError(
                f"Tournament {number} has not ended. Judge it once it has; "
                "`arena resume` carries on one that was cut short."
            )
        if self.sheet.status == "aborted":
            raise RefusedError(
                f"Tournament {number} was aborted, so it has no result to judge. "
                "`arena list` shows the others."
            )

    def check_open(self) -> None:
        self.check_ended()
        if not self.sheet.provisional:
            raise FinalError(
                f"The result of tournament {self.journal.tournament} is final, so judging is "
                "closed. A dispute opens the card that it names."
            )

    def declaration(self, judge: str, watched: bool, owns_agent: bool) -> list[Entry]:
        """The entry to record, unless the log says so already."""
        old = self.sheet.declarations.get(judge)
        if old and (old.watched, old.owns_agent) == (watched, owns_agent):
            return []
        return [JudgeDeclared(judge=judge, watched=watched, owns_agent=owns_agent)]

    def verdicts(self, judge: str, card: Card, value: float, comment: str) -> list[Entry]:
        """The entries to record, for each mark on which the log does not say so already."""
        return [
            Verdict(**mark._asdict(), judge=judge, value=value, comment=comment)
            for mark in filter(self.sheet.takes_verdicts, card.marks)
            if (old := self._given(judge, mark)) is None
            or (old.value, old.comment) != (value, comment)
        ]

    async def record(self, entries: list[Entry]) -> None:
        """Log all the entries, or none if another process has just closed or disputed a card."""
        verdicts = [entry for entry in entries if isinstance(entry, Verdict)]
        hearings = [self.sheet.hearing(verdict.id) for verdict in verdicts]
        await self.journal.catch_up()
        self.check_open()
        for verdict, hearing in zip(verdicts, hearings, strict=True):
            if hearing != self.sheet.hearing(verdict.id):
                raise RefusedError("A card has just been disputed, and must be judged afresh.")
            if not self.sheet.takes_verdicts(verdict.id):
                raise RefusedError("A card is no longer open to verdicts.")
        # A first verdict may make the result final, so the changed ones go before it.
        await self.journal.append(*sorted(entries, key=self._is_first_verdict))

    async def close(self) -> None:
        self.check_ended()
        if self.sheet.provisional:
            await self.record([JudgingClosed()])

    def _is_first_verdict(self, entry: Entry) -> bool:
        return isinstance(entry, Verdict) and not self._given(entry.judge, entry.id)

    def _given(self, judge: str, mark: MarkId) -> Verdict | None:
        return self.sheet.verdicts.get(mark, {}).get(judge)

    def _forget_old_cards(self, entry: Entry) -> None:
        if isinstance(entry, Mark | Disputed | Corrected | Unscored):
            self._cards = None
