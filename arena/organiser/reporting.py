"""Reads the tournaments of a season's report from the log, for the terminal and for the chat."""

import asyncio
from collections.abc import Collection

from arena.errors import ArenaError
from arena.log.entries import Finished, Reconvened
from arena.log.store import Store
from arena.organiser.calendar import Calendar
from arena.organiser.connection import Connection
from arena.organiser.roster import RosterLog
from arena.organiser.typed_input import parse_numbers
from arena.scoring import Scoresheet
from arena.scoring.season import Report, outcome_of, report_of, select


async def read_report(store: Store, asked: Collection[int], among: Collection[int] = ()) -> Report:
    """Report on those `asked` for, or else let `select` choose. `among` limits the tournaments."""
    openings = {n: one for n, one in (await store.openings()).items() if not among or n in among}
    for number, second_sitting in (await store.latest(Reconvened)).items():
        if number in openings and not second_sitting.fresh:
            openings[number] = openings[number].model_copy(update={"exhibition": True})
    chosen = select(openings, await store.latest(Finished), asked)
    outcomes = [outcome_of(number, await store.read(number)) for number in chosen.numbers]
    agents = (await RosterLog.load(store)).agents()
    return await asyncio.to_thread(report_of, outcomes, chosen.left_out, agents)


async def report_for_the_group(connection: Connection, calendar: Calendar, typed: str) -> Report:
    """`typed` is a season's name, numbers, or nothing. A result that is held back stays out."""
    store = connection.store
    openings, typed = await store.openings(), typed.strip('"“” ')
    public = {
        number
        for number in await connection.finished()
        if not (openings[number].hold_files and Scoresheet(await store.read(number)).is_secret)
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
