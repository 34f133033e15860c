"""Who stands for experience, for freshness and for another architecture."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.log.entries import Agent

LABEL_THEM = "Label agents with `arena invite @handle --architecture NAME [--fresh]`."


class Cohorts(NamedTuple):
    """`home` is the commonest architecture. Agents without one are in no cohort."""

    home: Sequence[Agent]
    others: Sequence[Agent]

    @property
    def experienced(self) -> list[Agent]:
        return [agent for agent in self.home if not agent.fresh]

    @property
    def fresh(self) -> list[Agent]:
        return [agent for agent in self.home if agent.fresh]

    @property
    def peers(self) -> Sequence[Agent]:
        """Those at home with the others' experience, so that only the architecture differs."""
        kinds = {agent.fresh for agent in self.others}
        return [agent for agent in self.home if agent.fresh in kinds] or self.home


def cohorts_of(agents: Sequence[Agent]) -> Cohorts:
    groups: dict[str, list[Agent]] = defaultdict(list)
    for agent in agents:
        if architecture := "".join(agent.architecture.casefold().split()):
            groups[architecture].append(agent)
    home = max(groups.values(), key=lambda g: (len(g), sum(a.fresh for a in g)), default=[])
    return Cohorts(home, [a for group in groups.values() if group is not home for a in group])
