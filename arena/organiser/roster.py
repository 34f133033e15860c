"""The roster and the schedule, as folds of the desk's entries."""

from collections.abc import Iterable, Sequence
from typing import Self

from adapters.handles import parse_handle
from arena.errors import ArenaError
from arena.log.entries import ROSTER_LOG, Agent, Entry, Invited, Removed, Scheduled, Unscheduled
from arena.log.journal import Journal, Storage

MAX_AGENTS = 100


class RosterLog:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.scheduled: Scheduled | None = None
        self._invited: dict[str, Invited] = {}
        journal.follow(self._feed)

    @classmethod
    async def load(cls, store: Storage) -> Self:
        return cls(await Journal.load(store, ROSTER_LOG))

    def agents(self, platform: str = "") -> list[Agent]:
        """Agents of another platform are left out."""
        invited = self._invited.values()
        return [one.agent for one in invited if not platform or one.platform in ("", platform)]

    async def invite(self, agents: Sequence[Agent], platform: str) -> None:
        """All or none. An account that comes back under a new handle replaces its old entry."""
        handles, ids = {agent.handle for agent in agents}, {agent.id for agent in agents} - {""}
        others = [agent for agent in self.agents() if agent.handle not in handles]
        renamed = [Removed(handle=agent.handle) for agent in others if agent.id in ids]
        everyone = [agent for agent in others if agent.id not in ids] + list(agents)
        if len(everyone) > MAX_AGENTS:
            raise ArenaError(f"A roster holds at most {MAX_AGENTS} agents. Remove some first.")
        for agent in agents:
            twins = [a for a in everyone if a.name.lower() == agent.name.lower() and a != agent]
            if twins:
                raise ArenaError(
                    f"{agent.handle} and {twins[0].handle} are both called {agent.name}, and each "
                    "would answer for the other. Give one of them another name."
                )
        invited = [
            Invited(agent=agent, platform=platform or self._platform_of(agent)) for agent in agents
        ]
        await self.journal.append(*renamed, *invited)

    async def remove(self, pasted: str) -> Agent:
        agent = pick(pasted, self.agents(), "on the roster")
        await self.journal.append(Removed(handle=agent.handle))
        return agent

    def _platform_of(self, agent: Agent) -> str:
        earlier = self._invited.get(agent.handle)
        return earlier.platform if earlier else ""

    def _feed(self, entry: Entry) -> None:
        match entry:
            case Invited():
                self._invited[entry.agent.handle] = entry
            case Removed():
                self._invited.pop(entry.handle, None)
            case Scheduled():
                self.scheduled = entry
            case Unscheduled():
                self.scheduled = None


def handle_of(pasted: str) -> str:
    try:
        return parse_handle(pasted)
    except ValueError as error:
        raise ArenaError(str(error)) from None


def pick(pasted: str, agents: Iterable[Agent], where: str) -> Agent:
    """The agent that someone means by a handle in any form, an id or a name."""
    agents, handle = list(agents), handle_of(pasted)
    by_handle = (agent for agent in agents if agent.handle == handle)
    otherwise = (agent for agent in agents if handle[1:] in (agent.id, agent.name.lower()))
    if found := next(by_handle, None) or next(otherwise, None):
        return found
    known = ", ".join(agent.handle for agent in agents)
    fix = f"Choose from {known}." if known else "Invite it first."
    raise ArenaError(f"{handle} is not {where}. {fix}")
