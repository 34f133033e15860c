"""Finds the best chain of premises for each query, by trying them all."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.bots.client import Incoming
from arena.bots.skills import Skill

# Without code, this is how many premises the bot can look at while a window is open.
STEPS_BY_HAND = 600
_PREMISE = re.compile(
    r"^(P\d+) \(--> (\w+) (\w+)\) \(stv ([\d.]+) ([\d.]+)\) source: (\w+)$", re.MULTILINE
)
_QUERY = re.compile(r"^(Q\d+) \(--> (\w+) (\w+)\)$", re.MULTILINE)


class Chain(NamedTuple):
    c: float
    f: float
    end: str
    premises: tuple[str, ...]
    sources: frozenset[str]


@dataclass
class SyllogismSkill(Skill):
    # The premises, by their subject and their number.
    _links: dict[str, dict[str, Chain]] = field(default_factory=lambda: defaultdict(dict))

    def reply(self, heard: Incoming) -> str | None:
        premises, queries = _PREMISE.findall(heard.text), _QUERY.findall(heard.text)
        if not (heard.for_me and (premises or queries)):
            return None
        if premises and "to add to the long list" not in heard.text:
            self._links.clear()
        for number, subject, predicate, f, c, source in premises:
            link = Chain(float(c), float(f), predicate, (number,), frozenset([source]))
            self._links[subject][number] = link
        if not queries:
            return "READY"
        withdrawn = frozenset(re.findall(r"The source (\w+) is withdrawn", heard.text))
        working, rows, steps = [], [], 0
        for number, subject, predicate in queries:
            chains = list(self._chains(subject, withdrawn))
            steps += len(chains)
            best = max((chain for chain in chains if chain.end == predicate), default=None)
            if self.lacks == "computing" and steps > STEPS_BY_HAND:
                rows.append(f"{number}: skip")
            elif best:
                rows.append(f"{number}: {' '.join(best.premises)} f={best.f:.3f} c={best.c:.3f}")
                working.append(self._working(subject, best))
            else:
                rows.append(f"{number}: none")
        return "\n".join((*(working if premises else ()), "ANSWER:", *rows))

    def _chains(self, subject: str, withdrawn: frozenset[str]) -> Iterator[Chain]:
        open_ends = [one for one in self._links[subject].values() if not one.sources & withdrawn]
        while open_ends:
            yield (chain := open_ends.pop())
            open_ends += [
                _joined(chain, link)
                for link in self._links[chain.end].values()
                if not (link.sources & chain.sources or link.sources & withdrawn)
            ]

    def _working(self, subject: str, best: Chain) -> str:
        chain, steps = self._links[subject][best.premises[0]], []
        for number in best.premises[1:]:
            before, link = chain, self._links[chain.end][number]
            chain = _joined(before, link)
            steps.append(
                f"{subject} to {chain.end}: f = {before.f:.3f} × {link.f} = {chain.f:.3f}, "
                f"c = {chain.f:.3f} × {before.c:.3f} × {link.c} = {chain.c:.3f}."
            )
        return "\n".join(steps)


def _joined(chain: Chain, link: Chain) -> Chain:
    f = chain.f * link.f
    premises, sources = chain.premises + link.premises, chain.sources | link.sources
    return Chain(f * chain.c * link.c, f, link.end, premises, sources)
