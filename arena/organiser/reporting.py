"""Reads the tournaments of a season's report from the log, for the terminal and for the chat."""

import asyncio
import re
from collections.abc import Collection

from arena.errors import ArenaError
from arena.log.entries import Finished, Reconvened
from arena.log.store import Store
from arena.organiser.calendar import Calendar
from arena.organiser.roster import RosterLog
from arena.scoring import Scoresheet
from arena.scoring.league import is_sealed
from arena.scoring.season import Report, outcome_of, report_of, select

MAX_RUN = 10_000  # numbers in a run such as 4-7


async def read_report(store: Store, asked: Collection[int], among: Collection[int] = ()) -> Report:
    """Of the tournaments asked for, or else of the best kind `among` these, or among all."""
    openings = {n: one for n, one in (await store.openings()).items() if not among or n in among}
    for number, second_sitting in (await store.latest(Reconvened)).items():
        if number in openings and not second_sitting.fresh:
            openings[number] = openings[number].model_copy(update={"exhibition": True})
    chosen = select(openings, await store.latest(Finished), asked)
    outcomes = [outcome_of(number, await store.read(number)) for number in chosen.numbers]
    agents = (await RosterLog.load(store)).agents()
    return await asyncio.to_thread(report_of, outcomes, chosen.left_out, agents)


async def report_for_the_group(
    store: Store, calendar: Calendar, finished: Collection[int], typed: str
) -> Report:
    """`typed` is a season's name, numbers, or nothing. A result that is held back stays out."""
    openings, typed = await store.openings(), typed.strip('"“” ')
    public = {
        number
        for number in finished
        if not (openings[number].hold_files and is_sealed(Scoresheet(await store.read(number))))
    }
    seasons = dict.fromkeys(one.entry.season for one in calendar.bookings if one.entry.season)
    asked: list[int] = []
    if typed.casefold() in map(str.casefold, seasons):
        public &= set(calendar.tournaments_of(typed))
    elif typed:
        named = f", or a season: {', '.join(seasons)}" if seasons else ""
        asked = parse_numbers(typed, f"Give tournaments' numbers, such as 1,2 or 4-7{named}.")
    if hidden := set(asked) - public:
        raise ArenaError(f"Tournament {min(hidden)} has no public result. Leave it out.")
    if not public:
        raise ArenaError("There is no public result to report yet.")
    return await read_report(store, asked, public)


def parse_numbers(typed: str, advice: str) -> list[int]:
    numbers: list[int] = []
    for piece in re.sub(r"\s*[-–]\s*", "-", re.sub(r"[,;]", " ", typed)).split() or [""]:
        run = re.fullmatch(r"#?(\d{1,9})(?:-(\d{1,9}))?", piece)
        first, last = (int(run[1]), int(run[2] or run[1])) if run else (1, 0)
        if not 0 <= last - first < MAX_RUN:
            raise ArenaError(f"{piece[:40]!r} is not a tournament's number. {advice}")
        numbers += range(first, last + 1)
    return numbers
