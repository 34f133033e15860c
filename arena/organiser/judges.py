"""Who the three judges are, their links, and the tournaments that wait for them.

There are three seats, and verdicts belong to a seat. A *season link* holds a seat in every real
tournament until it is replaced. `arena judge` can also make a link for one tournament alone. For
each seat of a tournament only the newer of the two works, so two people never share a seat.
The log keeps only the hashes of links, so a link can be shown only at the moment it is made.
"""

import hmac
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from adapters.chat import Author
from arena.errors import ArenaError
from arena.judging.panel import Panel
from arena.log.entries import ROSTER_LOG, Disputed, Finished, JudgeAppointed, JudgeInvited, Opened
from arena.log.journal import Journal
from arena.log.store import Store
from arena.organiser.closing import seal_if_due
from arena.organiser.links import hash_of, new_secret
from arena.organiser.roster import names_of
from arena.records import ScoredJournal
from arena.scoring import JUDGES

RECENT = 12  # an older tournament is listed as waiting only if it has been disputed
MAX_NAME = 40
_VACANT = "nobody"


class Seat(NamedTuple):
    """What a link gives its holder."""

    judge: str
    link_hash: str
    name: str = ""
    only: int | None = None  # the tournament, unless it is a season link


class Judges:
    """The seats and their links. It caches panels, so each thread needs an instance of its own."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._panels: dict[int, Panel] = {}
        self._final_at: dict[int, int] = {}  # the length of each log when its result was final

    async def appointed(self) -> dict[str, JudgeAppointed]:
        return {entry.judge: entry for _, entry in await self._store.every(JudgeAppointed)}

    async def names(self) -> str:
        """A sentence that names the judges. It leaves out the @, so that nobody is notified."""
        appointed = await self.appointed()
        if not appointed:
            return "No judges are named yet."
        names = {judge: one.name.lstrip("@") or "unnamed" for judge, one in appointed.items()}
        return f"The judges: {', '.join(f'{j}. {names.get(j, _VACANT)}' for j in JUDGES)}."

    async def appoint(self, appointments: Sequence[JudgeAppointed]) -> None:
        """Give seats to people, who can then fetch a link. Those seats' old links stop working."""
        seats = await self.appointed() | {one.judge: one for one in appointments}
        names = [one.name for one in seats.values() if one.account]
        if len(set(names)) < len(names):
            raise ArenaError("One person cannot hold two seats. Name three different people.")
        await self._append(*appointments)

    async def new_season_link(self, judge: str, name: str, account: str = "") -> str:
        """Replace a seat's link for all tournaments, and return the new link's secret."""
        if judge not in JUDGES:
            raise ArenaError(f"There is no such judge. Choose from {', '.join(JUDGES)}.")
        secret = new_secret()
        entry = JudgeAppointed(
            judge=judge, name=name[:MAX_NAME], account=account, link_hash=hash_of(secret)
        )
        await self._append(entry)
        return secret

    async def appointment_of(self, person: Author) -> JudgeAppointed | None:
        appointed = (await self.appointed()).values()
        return next((one for one in appointed if one.account in names_of(person)), None)

    async def links_to(self, number: int) -> dict[str, JudgeAppointed | JudgeInvited]:
        """For each seat that someone holds in this tournament, the newest entry that gave it."""
        invited = await self._store.every(JudgeInvited)
        links: dict[str, JudgeAppointed | JudgeInvited] = {
            entry.judge: entry for tournament, entry in invited if tournament == number
        }
        first = await self._store.read(number, limit=1)
        if first and isinstance(first[0], Opened) and first[0].purpose == "tournament":
            for judge, entry in (await self.appointed()).items():
                if judge not in links or links[judge].at <= entry.at:
                    links[judge] = entry
        return links

    async def new_tournament_links(self, number: int, judges: Iterable[str]) -> dict[str, str]:
        """Give these judges new links for one tournament, and return each link's secret."""
        secrets = {judge: new_secret() for judge in judges}
        entries = (JudgeInvited(judge=j, link_hash=hash_of(one)) for j, one in secrets.items())
        await (await self.panel(number)).journal.append(*entries)
        return secrets

    async def seat_of(self, secret: str) -> Seat | None:
        offered = hash_of(secret)
        for appointed in (await self.appointed()).values():
            if hmac.compare_digest(appointed.link_hash, offered):
                return Seat(appointed.judge, offered, appointed.name)
        for number, invited in await self._store.every(JudgeInvited):
            if hmac.compare_digest(invited.link_hash.encode(), offered.encode()):
                seat = Seat(invited.judge, offered, only=number)
                return seat if await self.admits(seat, number) else None
        return None

    async def admits(self, seat: Seat, number: int) -> bool:
        link = (await self.links_to(number)).get(seat.judge)
        return link is not None and link.link_hash == seat.link_hash

    async def panel(self, number: int) -> Panel:
        """A tournament's panel, brought up to date with what any process has written."""
        panel = self._panels.setdefault(number, Panel(ScoredJournal(self._store, number)))
        await panel.journal.catch_up()
        return panel

    async def waiting(self) -> list[Panel]:
        """The real tournaments whose results are provisional, oldest first."""
        store, found = self._store, []
        openings, lengths = await store.openings(), await store.lengths()
        over = [n for n in await store.latest(Finished) if n in openings]
        real = [n for n in over if openings[n].purpose == "tournament"]
        listed = {*real[-RECENT:], *(await store.latest(Disputed)).keys() & real}
        for number in sorted(listed):
            if self._final_at.get(number) != lengths[number]:
                panel = await self.panel(number)
                if panel.sheet.provisional:
                    found.append(panel)
                else:
                    self._final_at[number] = len(panel.journal.entries)
        self._panels = {panel.journal.tournament: panel for panel in found}
        return found

    async def _append(self, *entries: JudgeAppointed) -> None:
        await (await Journal.load(self._store, ROSTER_LOG)).append(*entries)


def judge_link(root: str, secret: str) -> str:
    return f"{root}/judge/{secret}"


def progress_of(panel: Panel) -> str:
    return " ".join("Judge {}: {} of {}.".format(name, *panel.progress(name)) for name in JUDGES)


async def close_judging(journal: ScoredJournal) -> str:
    panel = Panel(journal)
    panel.check_open()
    await panel.close()
    await seal_if_due(journal)
    return f"The result of tournament {journal.tournament} is final, with the verdicts so far."
