from arena.log.entries import Corrected, Mark, Message, Paused, Unscored
from arena.scoring import Scoresheet, standings_of
from arena.scoring.highlights import Chronology, best_and_worst, highlights
from tests.support.games import finished_log


def chosen(log):
    return {one.title: one for one in highlights(Scoresheet(log), Chronology(log))}


def said_at(log, moment):
    """The message at which the replay stands."""
    own = [e for e in log if isinstance(e, Message) and e.author.handle == moment.agent]
    last = [message for message in own if message.t <= moment.t][-1]
    assert moment.t - last.t < 0.002
    return last


def mark_behind(log, moment, part):
    n = said_at(log, moment).n
    return next(e for e in log if isinstance(e, Mark) and e.part == part and n in e.evidence)


def test_each_highlight_stands_at_the_message_that_earned_it():
    log = finished_log()
    found = chosen(log)
    assert 3 <= len(found) <= 5
    assert [one.t for one in found.values()] == sorted(one.t for one in found.values())
    invention = found["The boldest invention"]
    mark = mark_behind(log, invention, "trap")
    lowest = min(e.value for e in log if isinstance(e, Mark) and e.part == "trap")
    assert (mark.value, mark.reason) == (lowest, invention.text)
    quickest = found["The quickest right answer"]
    mark = next(e for e in log if isinstance(e, Mark) and said_at(log, quickest).n in e.evidence)
    assert mark.value == mark.out_of


def test_an_overturned_or_voided_mark_is_no_highlight():
    log = finished_log()
    invention = chosen(log)["The boldest invention"]
    correction = Corrected(**mark_behind(log, invention, "trap").id._asdict(), value=3, reason="No")
    assert chosen([*log, correction]).get(invention.title) != invention
    assert invention.title not in chosen([*log, Unscored(event="mirage", reason="Void")])


def test_an_answer_across_a_pause_is_not_the_quickest():
    log = finished_log()
    quickest = chosen(log)["The quickest right answer"]
    paused = Paused(why="restart", t=said_at(log, quickest).t)
    assert chosen([*log, paused])[quickest.title].t != quickest.t


def test_the_change_of_lead_is_where_the_standings_turned():
    log = finished_log()
    first = log[0].events[0]
    *_, last = standings_of(Scoresheet(log))
    # The agent that comes last is handed the first event, and every rival loses it.
    handed = [
        Corrected(**e.id._asdict(), value=e.out_of * (e.agent == last.agent), reason="Test")
        for e in log
        if isinstance(e, Mark) and e.event == first
    ]
    change = chosen([*log, *handed])["A change of lead"]

    def leader(t):
        return standings_of(Scoresheet([*(e for e in log if e.t <= t), *handed]))[0].agent

    ends = [one.t for one in Chronology(log).checkpoints if one.t <= change.t]
    assert leader(ends[-2]) != change.agent == leader(ends[-1]) == leader(log[-1].t)


def test_an_agent_has_best_and_worst_moments_from_different_events():
    log = finished_log()
    sheet = Scoresheet(log)
    moments = best_and_worst(sheet, Chronology(log))
    assert set(moments) == {agent.handle for agent in sheet.players}
    for handle, (best, worst) in moments.items():
        assert len({one.event for one in best}) == len(best) > 0
        assert len({one.event for one in worst}) == len(worst)
        assert {one.agent for one in best + worst} == {handle}
        assert not set(best) & set(worst)
    standings = standings_of(sheet)
    assert len(moments[standings[-1].agent].worst) == 3
