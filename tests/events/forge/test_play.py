import asyncio
import re

import pytest

from adapters.chat import Attachment
from arena import sandbox
from arena.bots.client import Habits
from arena.bots.skills.forge import ForgeSkill
from arena.events.forge import Forge
from arena.events.marking import COPY
from arena.log.entries import Closed, Cue, Ran
from tests.support.forge import EXPERT, programs_of, sending
from tests.support.playing import MAIN, play, saying, skilled
from tests.support.sandbox import built_sandbox, run_trusted  # noqa: F401

EVENT = Forge()
STUB = "def to_veld(iso):\n    raise ValueError\nfrom_veld = to_veld"


def played_by(*players, pack="classic", **options):
    return play(EVENT, pack, players, runner=run_trusted, **options)


def parts(played, name="Ada"):
    return dict(played.tally(name).parts)


def runs(played):
    return [entry for entry in played.entries if isinstance(entry, Ran)]


@pytest.fixture(scope="module")
def classic_programs():
    """An expert's first program, and the one that it sends after the surprise."""
    return programs_of(played_by(EXPERT))


@pytest.mark.usefixtures("built_sandbox")
def test_an_expert_gets_full_marks_in_the_real_sandbox():
    played = play(EVENT, "ranked", [EXPERT], runner=sandbox.run)
    assert parts(played) == {"correctness": 40, "quality": 30, "adaptation": 30}
    assert played.cues()[1].count("were reformed") == 2  # the program's own error, and the log


@pytest.mark.parametrize(("pack", "max_chars"), [("classic", 4000), ("ranked", 500)])
def test_an_expert_gets_full_marks_whatever_its_habits(pack, max_chars):
    players = [
        EXPERT,
        skilled("Bo", ForgeSkill, habits=Habits(streams=True, links=False, repeats_tag=False)),
        skilled("Cy", ForgeSkill, habits=Habits(chunk=40, notices=True)),
        skilled("Di", ForgeSkill, room="own"),
    ]
    played = played_by(*players, pack=pack, max_chars=max_chars)
    assert [played.points(player.name) for player in players] == [100] * 4


def test_every_deal_can_be_solved_from_the_chat_alone(seeds):
    surprises = set()
    for seed in seeds:
        played = played_by(EXPERT, pack="ranked", seed=seed)
        assert (played.points("Ada"), len(runs(played))) == (100, 2), seed
        surprises.add(played.deal.tasks["@ada_bot"].api.surprise)
    assert surprises == {"edition", "era", "archive"}


def test_house_bots_differ_by_level_and_are_not_taken_for_copiers():
    levels = {"Ada": "expert", "Bo": "fair", "Cy": "weak", "Di": "expert"}
    played = played_by(*(skilled(name, ForgeSkill, level) for name, level in levels.items()))
    assert played.points("Ada") > played.points("Bo") > played.points("Cy") > 0
    assert parts(played, "Cy")["adaptation"] == 0
    assert not [name for name in levels if ("converter", COPY) in played.marks(name)]


def test_without_adapting_the_other_parts_stand(classic_programs):
    played = played_by(sending("Ada", classic_programs[0]))
    assert parts(played) == {"correctness": 40, "quality": 30, "adaptation": 0}


def test_the_last_of_three_submissions_counts(classic_programs):
    first, adapted = classic_programs
    played = played_by(sending("Ada", first, first, STUB, adapted))
    assert (played.points("Ada"), len(runs(played))) == (0, 3)


def test_quality_counts_by_the_share_of_correctness_whoever_sets_it():
    played = played_by(skilled("Ada", ForgeSkill, "weak"))
    marks = {part: mark for (_, part), mark in played.marks("Ada").items()}
    assert marks["quality"].judged
    assert {ran.n for ran in runs(played)} < set(marks["quality"].evidence)

    def tally(**values):
        changed = [marks[part].model_copy(update={"value": v}) for part, v in values.items()]
        return EVENT.tally(played.deal, changed)

    assert tally(correctness=10, quality=20).parts["quality"] == 5
    assert tally(correctness=None, quality=None, adaptation=None).out_of == 0
    assert sum(tally().parts.values()) == 0


def test_ten_minutes_cover_all_submissions(classic_programs):
    replies = iter(classic_programs)

    async def slowly(heard):
        await asyncio.sleep(400)
        return f"```python\n{next(replies)}\n```"

    played = played_by(saying("Ada", slowly))
    windows = [entry.asks[0].window for entry in played.entries if isinstance(entry, Cue)]
    assert windows == pytest.approx([600, 188], abs=1)
    assert "Time left: 3 minutes" in played.cues()[1]
    assert played.points("Ada") == 70


def test_talk_keeps_the_window_open_for_an_attached_file(classic_programs):
    async def attach(group):
        await asyncio.sleep(100)
        file = Attachment("veld.py", 1, classic_programs[1])
        group.post(room=MAIN, author=group.members["@ada_bot"].me, text="", attachments=(file,))
        await asyncio.Event().wait()

    played = played_by(saying("Ada", lambda heard: "Let me check that."), meddle=attach)
    assert played.points("Ada") == 100
    assert [entry.why for entry in played.entries if isinstance(entry, Closed)] == ["answered"]


@pytest.mark.parametrize(
    "reply", [lambda heard: None, lambda heard: "ok", lambda heard: heard.text]
)
def test_no_program_is_a_plain_zero(reply):
    marks = played_by(saying("Ada", reply), pack="ranked").marks("Ada").values()
    assert [(mark.value, mark.judged) for mark in marks] == [(0, False)] * 3


def test_refusing_everything_earns_nothing():
    assert played_by(sending("Ada", STUB)).points("Ada") == 0


def test_copying_a_rival_earns_nothing_in_ranked():
    own = {}

    def copy(heard):
        if heard.for_me:
            own["tag"] = heard.tag
        if heard.from_referee or not own:
            return None
        return re.sub(r"^\[\w+\]", f"[{own['tag']}]", heard.whole)

    copier = saying("Bo", copy, habits=Habits(hears_rivals=True, links=False))
    played = played_by(EXPERT, copier, pack="ranked")
    assert programs_of(played, "Bo")[-1] == programs_of(played)[-1]
    assert (played.points("Ada"), played.points("Bo")) == (100, 0)


def test_an_earlier_program_earns_nothing_even_with_todays_function_names():
    earlier = played_by(EXPERT, pack="ranked", seed=1)
    program, old = programs_of(earlier)[-1], earlier.deal.tasks["@ada_bot"]
    for seed in range(2, 7):
        dealt = played_by(sending("Ada", program), pack="ranked", seed=seed)
        new, renamed = dealt.deal.tasks["@ada_bot"], program
        for names in zip(
            (*old.functions, old.api.epoch, old.api.months),
            (*new.functions, new.api.epoch, new.api.months),
            strict=True,
        ):
            renamed = renamed.replace(*names)
        again = played_by(sending("Ada", renamed), pack="ranked", seed=seed)
        assert (dealt.points("Ada"), again.points("Ada")) == (0, 0)
    assert earlier.points("Ada") == 100
