"""The tournaments of a report, and every agent's points in them.

`select` chooses the tournaments from their first entries, and says why the others stay out.
`outcome_of` reduces one log to an `Outcome`: its results, and what an idle and a perfect agent
would have scored. `Season` lines the outcomes up as one series of points for each agent and event.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from arena.errors import ArenaError
from arena.events.marking import mark_agent
from arena.events.registry import EVENTS
from arena.events.sittings import SITTINGS
from arena.log.entries import Agent, Entry, FromChat, Mark, Opened, Ran
from arena.scoring.grouping import grouped
from arena.scoring.results import Results, event_result, results_of
from arena.scoring.scoresheet import Scoresheet, agents_with_ids
from arena.scoring.season.paired import Series, Side
from arena.scoring.season.words import listed, numbered, opening
from arena.transcript import Transcript

TOTAL = "total"  # stands in for an event's name
_NEVER = {"practice": "practice never counts", "roll_call": "a roll call has no scores"}


class Selection(NamedTuple):
    numbers: tuple[int, ...]
    left_out: tuple[str, ...] = ()


def select(
    openings: Mapping[int, Opened], finished: Collection[int], asked: Collection[int] = ()
) -> Selection:
    """Choose the tournaments that were asked for, or else the best kind that there is.

    Real ones go before demos, and a secret seed before an exhibition. Points from one sitting and
    from two measure different things, so those in the latest one's form are chosen.
    """
    barred = {n: why for n, one in openings.items() if (why := _barred(one, n in finished))}
    if asked:
        _check(asked, openings, barred)
        return Selection(tuple(sorted(set(asked))))
    # The best is the latest with the least serious drawbacks. Those like it go into the report.
    drawbacks = {n: (n in barred, o.purpose == "demo", o.exhibition) for n, o in openings.items()}
    best = min(reversed(drawbacks), key=lambda number: drawbacks[number], default=0)
    reasons = grouped((barred.get(n) or _unlike(openings[n], openings[best]), n) for n in openings)
    chosen = reasons.pop("", [])
    left_out = tuple(f"Left out {numbered(numbers)}: {why}." for why, numbers in reasons.items())
    if not chosen:
        fix = "Play with `arena run --repeat 5`, or try `arena demo --rehearsal --repeat 3`."
        raise ArenaError(" ".join(("There is no finished tournament to report.", *left_out, fix)))
    return Selection(tuple(chosen), left_out)


def _unlike(opened: Opened, best: Opened) -> str:
    """Why a tournament cannot share a report with the best one, or nothing if it can."""
    if opened.purpose != best.purpose:
        return "demos do not count beside real tournaments"
    if opened.exhibition != best.exhibition:
        return "exhibitions do not count beside ranked tournaments"
    if (form := _form(opened)) != _form(best):
        return f"tournaments in {form} get a report of their own (name them with --tournaments)"
    return ""


def _form(opened: Opened) -> str:
    return "two sittings" if SITTINGS in opened.deal else "one sitting"


def _barred(opened: Opened, finished: bool) -> str:
    return _NEVER.get(opened.purpose) or ("" if finished else "play did not reach the end")


def _check(
    asked: Collection[int], openings: Mapping[int, Opened], barred: Mapping[int, str]
) -> None:
    for number in asked:
        if number not in openings:
            raise ArenaError(f"There is no tournament {number}. `arena list` shows the numbers.")
        if number in barred:
            raise ArenaError(
                f"Tournament {number} cannot be reported: {barred[number]}. Leave it out."
            )
    if len({_form(openings[number]) for number in asked}) > 1:
        raise ArenaError(
            "Tournaments in one sitting and in two cannot share a report, since their points "
            "measure different things. Name those of one kind."
        )
    demos = {number for number in asked if openings[number].purpose == "demo"}
    if demos and demos != set(asked):
        raise ArenaError(
            f"{opening(numbered(demos))} had house bots, which cannot share a report with real "
            "agents. Name demos only, or real tournaments only."
        )


@dataclass(frozen=True)
class Outcome:
    sheet: Scoresheet
    results: Results
    agents: tuple[Agent, ...]  # all that entered, with the ids that their messages showed
    floor: dict[str, float]  # by event
    ceiling: dict[str, float]

    @property
    def number(self) -> int:
        return self.results.tournament

    @property
    def players(self) -> list[Agent]:
        return [agent for agent in self.agents if agent.handle not in self.results.absent]


def outcome_of(number: int, entries: Sequence[Entry]) -> Outcome:
    sheet = Scoresheet(entries)
    results = results_of(number, sheet)
    unanswered = Transcript(entry for entry in entries if not isinstance(entry, FromChat | Ran))
    floor, ceiling = {}, {}
    for name in results.events:
        # The first player's cues are marked again, as if it had said nothing after the roll call.
        agent = sheet.players[0].handle
        idle = mark_agent(*sheet.event_and_deal(name), unanswered, agent, own_questions=True)
        own = (mark for mark in sheet.marks.values() if (mark.agent, mark.event) == (agent, name))
        perfect = (mark.model_copy(update={"value": mark.out_of}) for mark in own)
        floor[name], ceiling[name] = _points(sheet, name, idle), _points(sheet, name, perfect)
    return Outcome(sheet, results, tuple(agents_with_ids(entries)), floor, ceiling)


def _points(sheet: Scoresheet, event: str, marks: Iterable[Mark]) -> float:
    """What these marks come to, with the same items unscored as in the tournament."""
    kept = (m.model_copy(update={"value": None}) if sheet.why_unscored(m) else m for m in marks)
    result, _ = event_result(sheet, event, kept)
    return result.points if result else 0.0


def under_latest_handles(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Give each agent, known by its id on the platform, the last handle that it played under.

    One whose handle has since passed to another agent has its id added. The ids of house bots mean
    nothing beyond their own demo. The outcomes' sheets keep the handles of their day.
    """
    handles: dict[tuple[str, str], str] = {}  # by platform and id
    owners: dict[tuple[str, str], str] = {}  # ids, by platform and handle
    for opened, agents in ((one.sheet.opened, one.agents) for one in outcomes):
        for agent in agents:
            if agent.id and opened.purpose != "demo":
                handles[opened.platform, agent.id] = agent.handle
                owners[opened.platform, agent.handle] = agent.id

    def latest(platform: str, agent: Agent) -> str:
        account = agent.id or owners.get((platform, agent.handle), "")
        handle = handles.get((platform, account), agent.handle)
        is_own = owners.get((platform, handle), account) == account
        return handle if is_own else f"{handle} (id {account})"

    return [
        _renamed(one, {a.handle: latest(one.sheet.opened.platform, a) for a in one.agents})
        for one in outcomes
    ]


def _renamed(outcome: Outcome, handles: Mapping[str, str]) -> Outcome:
    standings, absent = outcome.results.standings, outcome.results.absent
    renamed = {
        "standings": tuple(s.model_copy(update={"agent": handles[s.agent]}) for s in standings),
        "absent": tuple(handles[handle] for handle in absent),
    }
    agents = tuple(a.model_copy(update={"handle": handles[a.handle]}) for a in outcome.agents)
    return replace(outcome, results=outcome.results.model_copy(update=renamed), agents=agents)


class Season:
    """Totals come only from tournaments with the fullest set of events, so that they compare."""

    def __init__(self, outcomes: Sequence[Outcome], roster: Sequence[Agent] = ()) -> None:
        self.outcomes = outcomes
        sets = Counter(one.results.events for one in outcomes)
        self.events = tuple(event for event in EVENTS if any(event in events for events in sets))
        self.in_total = max(sets, key=lambda events: (len(events), sets[events]))
        self.agents = _agents(outcomes, roster)
        self._points: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
        for outcome in outcomes:
            for standing in outcome.results.standings:
                for event, result in standing.events.items():
                    self._points[standing.agent, event][outcome.number] = result.points
                if outcome.results.events == self.in_total:
                    self._points[standing.agent, TOTAL][outcome.number] = standing.total

    def out_of(self, event: str) -> int:
        return 100 * (len(self.in_total) if event == TOTAL else 1)

    def points(self, agent: Agent, event: str) -> Series:
        return self._points[agent.handle, event]

    def means(self, event: str) -> dict[str, float]:
        """By handle, for the agents that have a score in the event."""
        series = {agent.handle: self.points(agent, event) for agent in self.agents}
        return {handle: fmean(points.values()) for handle, points in series.items() if points}

    def side(self, agents: Sequence[Agent], event: str) -> Side:
        """A group's mean in each tournament, over those of its members that played it."""
        series = [self.points(agent, event) for agent in agents]
        played = sorted({number for one in series for number in one})
        means = {n: fmean(one[n] for one in series if n in one) for n in played}
        return Side(listed(agent.name for agent in agents), means)


def _agents(outcomes: Sequence[Outcome], roster: Sequence[Agent]) -> list[Agent]:
    """Each as it last played. Today's roster supplies labels that were forgotten then."""
    latest = {agent.handle: agent for one in outcomes for agent in one.players}
    for today in roster:
        if (agent := latest.get(today.handle)) and not agent.architecture:
            labels = {"architecture": today.architecture, "fresh": agent.fresh or today.fresh}
            latest[today.handle] = agent.model_copy(update=labels)
    names = Counter(agent.name.casefold() for agent in latest.values())
    return [
        agent.model_copy(update={"name": agent.address})
        if names[agent.name.casefold()] > 1
        else agent
        for agent in latest.values()
    ]
