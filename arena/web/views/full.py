"""The view behind the secret link: all that has happened, and the seed once play is over."""

from collections.abc import Sequence
from operator import itemgetter

from arena.log.entries import Closed, Cue, Delivery, Entry, Message, Opened
from arena.log.skim import Skimmed
from arena.web.views.play import Play, Row
from arena.web.views.scores import Scores

_UNSCORED_KINDS = frozenset((Message, Cue, Delivery, Closed))  # most of a log


class FullView:
    def __init__(self, number: int, opened: Opened) -> None:
        self.play = Play(number, opened)
        self._number = number
        self._scores = Scores(opened)
        self._scored_at: float | None = None  # the moment whose scores are still untold
        self._t = 0.0
        self._results: Row = {}

    @property
    def is_public(self) -> bool:
        """Whether everyone may see this view."""
        if not self._results:
            return False
        return not (self._scores.sheet.opened.hold_files and self._results["provisional"])

    def rows(self, entry: Entry) -> list[Row]:
        rows = self.play.rows(entry)
        if entry.t > self._t:
            rows = self._move_on(entry.t) + rows
        if type(entry) not in _UNSCORED_KINDS:
            self._scores.feed(entry)
            self._scored_at = self._t
        return rows

    def message_rows(self, messages: Sequence[Skimmed]) -> list[Row]:
        """For messages with no other entry between them."""
        t = max(map(itemgetter("t"), messages))
        return (self._move_on(t) if t > self._t else []) + self.play.message_rows(messages)

    def caught_up(self) -> list[Row]:
        """The rows that wait until no more entries are at hand."""
        rows = self._score_news()
        if self._scores.sheet.status != "unfinished":
            results = self._scores.results(self._number)
            told = {
                "seed": str(results.seed),
                "subtotals": {one.agent: one.subtotal for one in results.standings},
                "commitment": self._scores.sheet.opened.commitment,
                "warnings": results.other_warnings,
                "changes": [change.line() for change in results.changes],
                **results.model_dump(include={"provisional", "unscored", "judging", "digest"}),
            }
            if told != self._results:
                self._results = told
                rows.append({"kind": "results", "t": self._t, **told})
        return rows

    def _move_on(self, t: float) -> list[Row]:
        """The scores of the moment that has passed."""
        self._t = t
        return self._score_news()

    def _score_news(self) -> list[Row]:
        t, self._scored_at = self._scored_at, None
        return [] if t is None else self._scores.news(t)
