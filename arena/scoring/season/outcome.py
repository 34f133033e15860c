"""What a report keeps of one tournament, with the scores of an idle and a perfect agent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from arena.events.marking import mark_agent
from arena.events.registry import event_and_deal
from arena.log.entries import Agent, Began, Entry, FromChat, Mark, Message, Ran, Unscored
from arena.scoring.results import Results, Scorer, results_of
from arena.scoring.scoresheet import Scoresheet
from arena.transcript import Transcript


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
    seen = {e.author.handle: e.author.id for e in reversed(entries) if isinstance(e, Message)}
    agents = tuple(
        one.model_copy(update={"id": one.id or seen.get(one.handle, "")})
        for one in sheet.opened.agents
    )
    if not results.events:
        return Outcome(sheet, results, agents, {}, {})
    agent = sheet.players[0].handle
    course = [entry for entry in entries if isinstance(entry, Began | Unscored)]
    idle = _idle_marks(sheet, entries, agent)
    own = (mark for mark in sheet.marks.values() if mark.agent == agent)
    perfect = [mark.model_copy(update={"value": mark.out_of}) for mark in own]
    floor, ceiling = _points(sheet, course, idle), _points(sheet, course, perfect)
    return Outcome(sheet, results, agents, floor, ceiling)


def under_latest_handles(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """An agent is its platform's id, so each goes by the last handle that it played under.

    One whose handle has since passed to another agent has its id added. The ids of house bots
    mean nothing beyond their own demo. The outcomes' sheets keep the handles of their day.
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


def _idle_marks(sheet: Scoresheet, entries: Iterable[Entry], agent: str) -> list[Mark]:
    """The same cues marked again, as if nobody had said a word after passing the roll call."""
    unanswered = Transcript(entry for entry in entries if not isinstance(entry, FromChat | Ran))
    marks = []
    for name in sheet.began:
        if (name, "") not in sheet.unscored:
            event, deal = event_and_deal(sheet.opened.deal, name)
            marks += mark_agent(event, deal, unanswered, agent, own_questions=True)
    return marks


def _points(sheet: Scoresheet, course: Iterable[Entry], marks: Iterable[Mark]) -> dict[str, float]:
    """What these marks come to for the first player, with the same items unscored."""
    alone = sheet.opened.model_copy(update={"agents": (sheet.players[0],)})
    kept = (m.model_copy(update={"value": None}) if sheet.why_unscored(m) else m for m in marks)
    (standing,) = Scorer(Scoresheet((alone, *course, *kept))).standings()
    return {event: result.points for event, result in standing.events.items()}
