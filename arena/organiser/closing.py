"""What is posted once play is over: the podium, the files, final results and corrections."""

import asyncio

from adapters.chat import ChatError
from arena.log.entries import Noted
from arena.organiser import show
from arena.organiser.transfer import as_jsonl
from arena.organiser.venue import Venue
from arena.packs.loading import digest_of
from arena.referee.referee import Referee
from arena.scoring import Results

MAX_FILE_BYTES = 8 * 1024 * 1024  # under what both platforms take


async def post_news(venue: Venue, referee: Referee, results: Results) -> None:
    """Post whatever the main room has not been told yet."""
    opened, ledger = referee.table.journal.opened, referee.table.ledger
    await referee.resume()
    referee.table.clock.release("connection")
    if results.status == "aborted":
        text = f"Tournament {results.tournament} has been stopped. This needs no reply."
        await referee.announce("aborted", opened.room, text)
    elif opened.events:
        await _post_results(referee, results)
        held = opened.hold_files and results.provisional
        if not held and ("files", "") not in ledger.noted:
            await post_files(venue, referee)


async def post_files(venue: Venue, referee: Referee) -> str:
    """Return what went wrong, if anything did."""
    journal = referee.table.journal
    number, entries = journal.tournament, journal.entries[:]
    files = {f"tournament-{number}.jsonl": as_jsonl(entries)}
    if venue.replay_page:
        page = await asyncio.to_thread(venue.replay_page, number, entries)
        files = {f"tournament-{number}.html": page, **files}
    problem = ""
    for name, content in files.items():
        try:
            if len(content) > MAX_FILE_BYTES:
                raise ChatError("It is too large.")
            await referee.outbox(journal.opened.room).post_file(name, content)
        except ChatError as error:
            problem = f"{name} could not be posted. {error} `arena export` writes it."
    await journal.append(Noted(topic="files", text=problem))
    return problem


async def _post_results(referee: Referee, results: Results) -> None:
    """Again when they turn final or are corrected, but not for every verdict on the way."""
    room, table = referee.table.journal.opened.room, referee.table
    told = [step for step in table.ledger.steps["", room, ""] if step.startswith("results/")]
    corrections = sum(entry.kind in ("corrected", "unscored") for entry in table.journal.entries)
    totals = [] if results.provisional else [one.total for one in results.standings]
    state = digest_of([corrections, totals])[:12]
    step = told[-1] if told and told[-1].endswith(state) else f"results/{len(told)}/{state}"
    heading = "Results" if step.startswith("results/0/") else "Updated results"
    await referee.announce(step, room, show.podium(results, heading))
