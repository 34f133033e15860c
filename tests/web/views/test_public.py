import json
import re

import pytest

from arena.events.registry import EVENTS
from arena.log.entries import Adjourned, Attendance, Closed, Cue, Ended, Message, Noted
from arena.scoring import Scoresheet, standings_of
from arena.transcript import Transcript
from tests.web.logs import (
    SEED,
    changed,
    first,
    in_play,
    own_rooms,
    shared_room,
    two_sittings,
    watched,
)


def shown_at(log):
    """For each cue and message, the entry with which the public view shows it."""
    return {row["n"]: entry.n for entry, _, rows in watched(log) for row in rows if "n" in row}


@pytest.mark.parametrize("log", [shared_room, own_rooms])
def test_it_gives_no_event_label_mark_or_seed_away_even_after_the_podium(log):
    log = log()
    log = [*log[:99], Noted(topic="touched", text="Someone wrote during mirage."), *log[99:]]
    rows = [row for *_, public in watched(log) for row in public]
    assert sum(row["kind"] == "message" for row in rows) > 30
    assert not re.search(
        "|".join((*EVENTS, SEED, "🥇")), json.dumps(rows, ensure_ascii=False), re.IGNORECASE
    )
    fields = {field for row in rows for field in row}
    assert not fields & {"label", "step", "item", "event", "title", "value", "key", "result"}


def test_the_stage_is_left_out():
    log = own_rooms()
    staged = {entry.n for entry in log if isinstance(entry, Cue) and entry.room == log[0].room}
    assert any(log[n - 1].step.startswith("digest/") for n in staged)
    assert not staged & shown_at(log).keys()


def test_a_digest_is_left_out_of_an_agents_room_too():
    log = in_play(own_rooms())
    digest = next(e for e in log if isinstance(e, Cue) and e.step.startswith("digest/"))
    assert digest.n not in shown_at(changed(log, digest, room="quick"))


def test_in_one_room_every_message_shows_at_once():
    log = in_play(shared_room())
    shown = shown_at(log)
    assert all(shown[entry.n] == entry.n for entry in log if isinstance(entry, Message))


def test_a_room_is_held_back_until_the_item_has_closed_in_every_room():
    log = in_play(own_rooms())
    shown, transcript = shown_at(log), Transcript(log)
    windows = [window for agent in transcript.agents for window in transcript.windows(agent)]
    answering = {said.n: w.cue.n for w in windows for said in w.versions + w.late}
    closing = {}
    for entry in log:
        if isinstance(entry, Closed):
            closing[log[entry.cue - 1].event, log[entry.cue - 1].item] = entry.n
    cues = {entry.n: entry.n for entry in log if isinstance(entry, Cue)}
    checked = set()
    for n, cue in ((n, log[cue - 1]) for n, cue in (cues | answering).items()):
        if cue.item and (cue.event, cue.item) in closing:
            assert closing[cue.event, cue.item] <= shown[n] <= first(log, Ended, event=cue.event).n
            checked.add(cue.event)
    assert checked == set(log[0].events)


def test_independent_items_do_not_wait_for_the_end_of_their_event():
    log = in_play(own_rooms())
    rounds = [entry for entry in log if isinstance(entry, Cue) and entry.event == "syllogism"]
    assert shown_at(log)[rounds[0].n] < rounds[-1].n


def test_a_room_whose_agent_sits_out_holds_nobody_back():
    log = in_play(own_rooms())
    roll = first(log, Attendance, agent=log[0].agents[1].handle)
    shown = shown_at(changed(log, roll, present=False))
    assert all(shown[entry.n] == entry.n for entry in log if isinstance(entry, Message))


def totals_shown(log):
    return [(e, row) for e, _, rows in watched(log) for row in rows if row["kind"] == "totals"]


@pytest.mark.parametrize("log", [shared_room, own_rooms])
def test_totals_appear_as_each_event_ends_and_at_no_other_time(log):
    log = log()
    shown = totals_shown(log)
    assert [(entry.kind, entry.event) for entry, _ in shown] == [
        ("ended", e) for e in log[0].events
    ]
    for entry, row in shown:
        totals = {one.agent: one.total for one in standings_of(Scoresheet(log[: entry.n]))}
        by_seat = [totals[agent.handle] for agent in log[0].agents]
        assert row == {"kind": "totals", "t": entry.t, "totals": by_seat}


def test_where_events_overlap_totals_appear_only_at_the_break():
    log = two_sittings()
    ((entry, row),) = totals_shown(log)
    assert entry == first(log, Adjourned)
    assert all(total > 0 for total in row["totals"])


def test_held_files_keep_the_totals_sealed():
    log = shared_room()
    assert not totals_shown(changed(log, log[0], hold_files=True))
