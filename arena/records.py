"""Finding a tournament in the log, and keeping its score as its log grows."""

from functools import cached_property

from arena.errors import ArenaError
from arena.log.entries import Aborted, Finished
from arena.log.journal import Journal
from arena.log.store import Store
from arena.scoring import Results, Scoresheet, results_of


class ScoredJournal(Journal):
    """A tournament's journal, with a scoresheet that is always up to date with it."""

    @cached_property
    def sheet(self) -> Scoresheet:
        sheet = Scoresheet()
        self.follow(sheet.feed)
        return sheet

    def results(self) -> Results:
        return results_of(self.tournament, self.sheet)


async def find(store: Store, number: int | None) -> ScoredJournal:
    """A tournament by number, or else the one that `latest` chooses."""
    numbers = list((await store.tournaments()).values())
    if not numbers:
        raise ArenaError(
            f"{store.path} holds no tournament yet. Play one with `arena demo` or `arena run`."
        )
    if number is None:
        number = await latest(store)
    if number not in numbers:
        raise ArenaError(f"There is no tournament {number}. `arena list` shows those there are.")
    return await ScoredJournal.load(store, number)


async def latest(store: Store) -> int:
    """What a command or a page means when it is given no number, or 0 if there is nothing.

    That is the last real tournament. Only if there is none is it the last demo or practice, and
    only if there is none of those the last roll call.
    """
    ranked = (
        (opened.purpose == "tournament", bool(opened.events), number)
        for number, opened in (await store.openings()).items()
    )
    return max(ranked, default=(0,))[-1]


async def endings(store: Store) -> dict[int, str]:
    """For each tournament that is over, "finished" or "aborted"."""
    ended = {**await store.latest(Finished), **await store.latest(Aborted)}
    return {number: entry.kind for number, entry in ended.items()}
