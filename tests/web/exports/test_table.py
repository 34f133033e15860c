import csv
import io

import pytest

from arena.scoring import Scoresheet, results_of
from arena.web.exports import as_csv
from tests.web.logs import shared_room, with_answer


def table(log):
    return list(csv.DictReader(io.StringIO(as_csv(3, log).decode("utf-8-sig"), newline="")))


def test_there_is_a_row_for_each_mark_beside_its_agents_standing():
    rows, sheet = table(shared_room()), Scoresheet(shared_room())
    assert len(rows) == len(sheet.marks)
    assert {("@" + row["agent"], int(row["rank"]), float(row["total"])) for row in rows} == {
        (one.agent, one.rank, one.total) for one in results_of(3, sheet).standings
    }
    assert sum(float(row["value"]) for row in rows) == pytest.approx(
        sum(mark.value for mark in sheet.marks.values())
    )


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\x00-2+3", "'-2+3"),
        ("so;=1+1", "so;'=1+1"),
        ('Zoë said "no",\n- twice', 'Zoë said "no",\n- twice'),
    ],
)
def test_an_agents_text_is_never_a_formula(text, cell):
    rows = table(with_answer(text, name=text))
    assert (cell, cell, cell) in {(row["name"], row["reason"], row["answer"]) for row in rows}


def test_a_long_answer_fits_a_cell():
    assert 30_000 < max(len(row["answer"]) for row in table(with_answer("a" * 40_000))) < 32_767


def test_agents_without_marks_are_listed():
    assert [row["total"] for row in table(shared_room()[:1])] == ["0.0"] * 3
