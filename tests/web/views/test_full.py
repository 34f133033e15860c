import json

import pytest

from adapters.chat import Attachment
from arena.log.entries import (
    Aborted,
    Corrected,
    Cue,
    Deletion,
    Delivery,
    Disputed,
    JudgingClosed,
    Mark,
    Message,
    RoomMoved,
    Unscored,
)
from arena.scoring import Scoresheet, results_of
from arena.web.views import FullView
from tests.web.logs import (
    SEED,
    changed,
    first,
    followed_by,
    in_play,
    shared_room,
    verdicts,
    watched,
)


def rows_of(log):
    return [row for _, rows, _ in watched(log) for row in rows]


def test_nothing_of_the_future_shows_during_play():
    log = in_play(shared_room())
    cue = first(log, Cue, event=log[0].events[0])
    told = json.dumps(rows_of(log[: cue.n]))
    assert json.dumps(cue.text) not in told
    assert f'"event": "{log[0].events[1]}"' not in told
    assert json.dumps(cue.text) in json.dumps(rows_of(log[: first(log, Delivery, cue=cue.n).n]))
    assert SEED not in json.dumps(rows_of(log))
    assert {row["seed"] for row in rows_of(shared_room()) if "seed" in row} == {SEED}


def test_points_and_marks_equal_the_scorers_after_every_kind_of_change():
    log = shared_room()
    mark, other = first(log, Mark, part="conclusion"), first(log, Mark, part="calibration")
    copy = mark.model_copy(update={"part": "copy", "value": 1, "out_of": 1, "sure": False})
    log = followed_by(
        log,
        other.model_copy(update={"value": None}),
        other,
        *verdicts(log)[:7],
        Disputed(**other.id._asdict(), by="someone"),
        Corrected(**mark.id._asdict(), value=3, reason="Misread."),
        copy,
        Corrected(**copy.id._asdict(), value=0, reason="A copy."),
        Unscored(event="silent", item=first(log, Mark, event="silent").item, reason="Coached."),
        JudgingClosed(),
        Unscored(event="silent", reason="Lost."),
    )
    handles = [agent.handle for agent in log[0].agents]
    sheet, points, values = Scoresheet(), {}, {}
    for entry, rows, _ in watched(log):
        sheet.feed(entry)
        for row in rows:
            if row["kind"] == "score":
                points[handles[row["agent"]], row["event"]] = (row["result"] or {}).get("points")
            if row["kind"] == "mark":
                values[row["event"], row["item"], handles[row["agent"]], row["part"]] = row["value"]
        if entry.n > len(shared_room()) or entry.n % 25 == 0:
            standings = results_of(1, sheet).standings
            expected = {(s.agent, e): r.points for s in standings for e, r in s.events.items()}
            assert _earned(points) == _earned(expected)
            assert values == {id_: sheet.count(one).value for id_, one in sheet.marks.items()}


def _earned(points):
    return {cell: value for cell, value in points.items() if value}


def test_a_log_read_at_once_keeps_each_score_at_its_own_moment():
    log, view = shared_room(), FullView(1, shared_room()[0])
    rows = [row for entry in log for row in view.rows(entry)] + view.caught_up()
    moments = {row["t"] for row in rows if row["kind"] == "score"}
    assert moments == {entry.t for entry in log if isinstance(entry, Mark)}


@pytest.mark.parametrize(
    ("hold_files", "stage", "is_public"),
    [
        (False, "playing", False),
        (False, "aborted", True),
        (False, "finished", True),
        (True, "finished", False),
        (True, "judged", True),
    ],
)
def test_it_turns_public_at_the_end_or_with_the_final_result(hold_files, stage, is_public):
    log = changed(shared_room(), shared_room()[0], hold_files=hold_files)
    log = {
        "playing": in_play(log),
        "aborted": followed_by(log[:50], Aborted(reason="Rain.")),
        "finished": log,
        "judged": followed_by(log, *verdicts(log)),
    }[stage]
    view = FullView(1, log[0])
    for entry in log:
        view.rows(entry)
    view.caught_up()
    assert view.is_public is is_public


def test_edits_notices_files_and_deletions_keep_to_their_message_in_a_moved_room():
    said = first(shared_room(), Message)
    new = {"room": "moved", "id": "1"}
    log = followed_by(
        shared_room()[: said.n],
        RoomMoved(key="m", room=said.room, to="moved"),
        said.model_copy(update={**new, "text": "Working…"}),
        said.model_copy(update={**new, "edit": True, "attachments": (Attachment("a.py", 1, "x"),)}),
        Deletion(key="d", **new),
    )
    notice, edit, deletion = rows_of(log)[-3:]
    assert (notice["notice"], notice["room"], notice["agent"]) == (True, 0, 0)
    assert edit["files"] == [{"name": "a.py", "text": "x"}]
    assert edit["of"] == deletion["of"] == notice["n"]
