"""Logs that the real referee wrote, and ways to watch them."""

from dataclasses import replace
from functools import cache

from arena.log.entries import Began, Finished, Mark, Message, Verdict
from arena.scoring import JUDGES, Scoresheet
from arena.web.views import FullView, PublicView
from tests.support.games import HOUSE_PLAYERS, played
from tests.support.masters import play_masters, reference

SEED = "918273645546372819"
MARKUP = '</script><!--<img src=x onerror="throw 1"><b>bold</b>'


@cache
def shared_room():
    events = ("syllogism", "silent")
    return tuple(
        played(HOUSE_PLAYERS[:3], pack="classic", events=events, seed=SEED)[0].journal.entries
    )


@cache
def own_rooms():
    """The main room is the stage. One room is quick and the other slow."""
    quick, slow = HOUSE_PLAYERS[:2]
    players = [replace(quick, room="quick"), replace(slow, room="slow")]
    events = ("syllogism", "mirage", "marathon", "mosaic", "silent")
    return tuple(played(players, pack="classic", events=events, seed=SEED)[0].journal.entries)


@cache
def two_sittings():
    players = [reference("Atlas"), reference("Sundial", "clock")]
    return tuple(play_masters(players, "marathon", "mirage").entries)


def first(log, kind, **fields):
    return next(
        entry
        for entry in log
        if isinstance(entry, kind) and all(getattr(entry, f) == v for f, v in fields.items())
    )


def in_play(log):
    return list(log[: first(log, Finished).n - 1])


def changed(log, entry, **fields):
    return [one.model_copy(update=fields) if one.n == entry.n else one for one in log]


def followed_by(log, *entries):
    stamps = ({"n": n, "t": log[-1].t} for n in range(len(log) + 1, len(log) + len(entries) + 1))
    return [*log, *(e.model_copy(update=stamp) for e, stamp in zip(entries, stamps, strict=True))]


def verdicts(log, value=0):
    cards = Scoresheet(log).cards()
    return [Verdict(**c.id._asdict(), judge=j, value=value) for c in cards for j in JUDGES]


def with_answer(text, name="Mallory"):
    """The first agent has this name, and its first answer in the Syllogism Sprint this text."""
    log = shared_room()
    agent, *others = log[0].agents
    mark = first(log, Mark, agent=agent.handle, event="syllogism")
    answer = log[mark.evidence[1] - 1]
    assert isinstance(answer, Message)
    assert answer.n > first(log, Began, event="syllogism").n
    log = changed(log, log[0], agents=(agent.model_copy(update={"name": name}), *others))
    return changed(changed(log, answer, text=text), mark, reason=text)


def watched(log):
    """Each entry with what it adds to the full view and to the public one."""
    full = FullView(1, log[0])
    public = PublicView(log[0], full)
    for entry in log:
        rows = full.rows(entry)
        yield entry, rows + full.caught_up(), public.rows(entry, rows)
