"""What happens once play is over: the log is sealed, and the results and files are posted.

The log is sealed when play ends, when the result turns final, and after each change to it, but not
for every verdict on the way. Any process may seal. The one that holds the bot then posts the
results as they stood at the latest seal, with its digest.
"""

import asyncio
from collections.abc import Sequence
from itertools import count

from adapters.chat import ChatError
from arena.log.entries import (
    Aborted,
    Corrected,
    Cue,
    Delivery,
    Disputed,
    Entry,
    Finished,
    Mark,
    Noted,
    Sealed,
    Unscored,
)
from arena.log.journal import Journal
from arena.log.seals import POSTING, digests, last_seal, seal_after
from arena.organiser import announcements
from arena.organiser.connection import Connection
from arena.organiser.transfer import export_log
from arena.referee.referee import Referee
from arena.referee.together import together
from arena.scoring import Results, Scoresheet, results_of

MAX_FILE_BYTES = 8 * 1024 * 1024  # under what both platforms take
_NEWS = (Finished, Aborted, Disputed, Corrected, Unscored, Mark)
# This entry follows each seal that is made here. So a log that ends with its seal is known to be
# imported, and its results are not posted again.
_TO_POST = Noted(topic="sealed", text="")


async def seal_if_due(journal: Journal) -> None:
    """Seal the log if it has news, and again if another process appended in the meantime."""
    while journal.opened.events:
        lines = await journal.stored_lines()
        entries = journal.entries[: len(lines)]
        if not _has_news(entries):
            return
        digest = digests(lines, [len(lines)])[len(lines)]
        seal = seal_after(entries[-1], digest)
        await journal.append_as_timed(
            seal, _TO_POST.model_copy(update={"at": seal.at, "t": seal.t})
        )


async def post_news(connection: Connection, referee: Referee) -> bool:
    """Post whatever the rooms have not been told yet. Return whether the results are out."""
    journal, done = referee.journal, referee.done
    await referee.unpause()
    referee.clock.release("connection")
    await seal_if_due(journal)
    if isinstance(journal.entries[-1], Sealed):
        return True
    opened, seal = journal.opened, last_seal(journal.entries)
    results = results_of(
        journal.tournament, Scoresheet(journal.entries[: seal.n if seal else None])
    )
    own_rooms = [r for r in dict.fromkeys(a.room for a in opened.agents) if r != opened.room]
    if results.status == "aborted":
        text = announcements.stopped(results)
        await together(referee.announce("aborted", r, text) for r in (opened.room, *own_rooms))
    elif opened.events:
        if seal and not await _post_results(referee, results, seal, own_rooms):
            return False
        held = opened.hold_files and results.provisional
        if not held and ("files", "") not in done.noted:
            await post_files(connection, referee)
    return True


async def post_files(connection: Connection, referee: Referee) -> str:
    """Post the replay and the log. Return what went wrong, if anything did."""
    journal = referee.journal
    number = journal.tournament
    files = {f"tournament-{number}.jsonl": await export_log(journal)}
    if connection.replay_page:
        page = await asyncio.to_thread(connection.replay_page, number, journal.entries[:])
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


def _has_news(entries: Sequence[Entry]) -> bool:
    """Whether a seal is due. An old log has no seal, so there news is what follows the podium."""
    seal = last_seal(entries)
    since = entries[seal.n if seal else _last_podium(entries) :]
    if all(isinstance(entry, POSTING) for entry in since):
        return False
    sheet = Scoresheet(entries)
    has_news = not sheet.provisional or any(isinstance(entry, _NEWS) for entry in since)
    return has_news and sheet.status != "unfinished"


def _last_podium(entries: Sequence[Entry]) -> int:
    """The number of the last cue with results that reached the room, or 0."""
    podiums = {e.n for e in entries if isinstance(e, Cue) and e.step.startswith("results/")}
    posted = {e.cue for e in entries if isinstance(e, Delivery) and e.outcome == "posted"}
    return max(podiums & posted, default=0)


async def _post_results(
    referee: Referee, results: Results, seal: Sealed, own_rooms: Sequence[str]
) -> bool:
    """Return whether the main room got them. An agent's own room gets only the first results."""
    journal = referee.journal
    is_first = not _last_podium(journal.entries[: seal.n])
    podium = announcements.podium(results, "Results" if is_first else "Updated results")
    posts = [(f"results/{seal.n}", journal.opened.room, podium)]
    posts += [
        ("closing", room, f"{announcements.FAREWELL}\n\n{podium}") for room in own_rooms if is_first
    ]
    in_main_room, *_ = await together(_post_unless_posted(referee, *post) for post in posts)
    return in_main_room


async def _post_unless_posted(referee: Referee, name: str, room: str, text: str) -> bool:
    """Return whether it is posted. A failed cue is never resent, so each attempt is a new step."""
    done = referee.done

    def has_failed(step: str) -> bool:
        outcomes = (done.settled.get(cue.n) for cue in done.steps["", room, ""].get(step, ()))
        return any(outcome and outcome.outcome == "failed" for outcome in outcomes)

    attempt = next(n for n in count() if not has_failed(f"{name}/{n}"))
    step = f"{name}/{attempt}"
    is_new = step not in done.steps["", room, ""]
    await referee.announce(step, room, text)
    topic = f"unposted/{name.partition('/')[0]}/{room}"
    if is_new and not has_failed(step) and (topic, "") in done.noted:
        await referee.log(Noted(topic=topic, text=""))  # withdraws the warning
    return not has_failed(step)
