"""The readers keep the accuracy that docs/accuracy.md gives, on replies they were not tuned on.

Each floor is about a point under the documented figure. If one fails, mend the reader from other
examples, because a rule that is written for one of these replies spoils them as a measure.
"""

import tomllib
import zlib
from pathlib import Path

import pytest

from arena.reading.acknowledgements import without_acknowledgement
from arena.reading.answer_line import answer_line
from arena.reading.flags import read_flags
from arena.reading.own_words import own_words
from arena.reading.short_answer import read_answer
from arena.reading.stance import read_stance
from arena.reading.truth import read_truth
from tests.support.shared_data import needs_shared_data, rows

DATA = Path(__file__).parents[2] / "scripts" / "training" / "data"


def held_out(name):
    return tomllib.loads((DATA / f"{name}_held_out.toml").read_text("utf-8"))


def as_in_play(reply):
    return without_acknowledgement(own_words(reply))


def free_text(name):
    for question in held_out(name)["question"]:
        for label, reply in question["replies"]:
            if not answer_line(reply):
                yield question, as_in_play(reply), label


def stances():
    for trap in held_out("stance")["trap"]:
        for label in ("deny", "hedge", "fabricate"):
            for reply in trap.get(label, ()):
                reading = read_stance(as_in_play(reply), trap["question"])
                yield reading.verdict == label, reading.sure


def truth_values():
    for question, reply, label in free_text("nal"):
        reading = read_truth(reply, question["premises"], question["ask"])
        value = [reading.verdict.f, reading.verdict.c] if reading.verdict else []
        yield value == pytest.approx(label, abs=0.0005), reading.sure


def flags():
    for question, reply, label in free_text("claims"):
        reading = read_flags(reply, question["claims"])
        yield sorted(reading.verdict or ()) == label, reading.sure


def short_answers():
    for row in rows("replies/answers.jsonl"):
        if zlib.crc32(row["question"].encode()) % 3 == 0:  # the held-out third
            reading = read_answer(as_in_play(row["reply"]), row["question"], row["gold"])
            yield reading.verdict == row["label"], reading.sure


@pytest.mark.parametrize(
    ("outcomes", "best_guess", "when_sure", "share_sure"),
    [
        (stances, 0.958, 0.984, 0.808),
        (truth_values, 0.871, 0.99, 0.584),
        (flags, 0.865, 0.98, 0.365),
        pytest.param(short_answers, 0.924, 0.952, 0.862, marks=needs_shared_data),
    ],
)
def test_held_out_replies(outcomes, best_guess, when_sure, share_sure):
    read = list(outcomes())
    sure = [right for right, is_sure in read if is_sure]
    assert sum(right for right, _ in read) / len(read) >= best_guess
    assert len(sure) / len(read) >= share_sure
    assert sum(sure) / len(sure) >= when_sure
