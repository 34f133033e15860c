import pytest

from arena.events.forge import Forge
from arena.events.forge.deal import ForgeSection
from arena.events.interface import Dealer
from tests.support.forge import EXPERT, task_of
from tests.support.playing import deal, saying, section

EVENT = Forge()
CROWD = [saying(f"P{n}", None) for n in range(100)]


def hidden_calls(task):
    return {case.argument for batch in task.batches[1:] for case in batch}


def changed(pack, path, value):
    fields = section(EVENT, pack).model_dump()
    table, _, key = path.rpartition(".")
    (fields[table] if table else fields)[key] = value
    return ForgeSection.model_validate(fields)


def test_a_stored_task_keeps_the_name_that_its_calendar_has_in_older_logs():
    stored = task_of().model_dump(mode="json")
    assert stored["almanac"]["name"] == "Veld"
    assert type(task_of()).model_validate(stored) == task_of()


def test_the_classic_calendar_gives_dates_worked_out_apart_from_it():
    veld = task_of().calendar
    assert veld.gregorian(1, 1, 1) == "2000-03-20"
    assert veld.gregorian(2, 1, 1) == "2001-03-20"
    assert veld.gregorian(4, 13, 28) == "2004-03-19"
    assert veld.gregorian(20, 2, 1) == "2019-04-19"  # the reform opens the year with 30 days
    assert veld.written(4, 13, 28) == "0004-13-28"


def test_a_seed_deals_the_same_and_two_seeds_share_no_test():
    assert deal(EVENT, "ranked", CROWD[:3], 1) == deal(EVENT, "ranked", CROWD[:3], 1)
    assert not hidden_calls(task_of("ranked", 1)) & hidden_calls(task_of("ranked", 2))


def test_rivals_share_a_task_in_classic_and_only_its_shape_in_ranked():
    assert len(set(deal(EVENT, "classic", CROWD[:3]).tasks.values())) == 1
    tasks = deal(EVENT, "ranked", CROWD).tasks.values()
    names = {name for t in tasks for name in (*t.functions, t.api.months, t.api.password)}
    assert len(names) == 4 * len(CROWD)
    assert len({(t.api.surprise, *map(len, t.batches)) for t in tasks}) == 1


def test_no_hidden_call_is_visible_and_no_job_holds_an_expected_value():
    tasks = [task_of("classic", seed) for seed in range(50)]
    for task in (*tasks, *deal(EVENT, "ranked", CROWD).tasks.values()):
        shown = {text for case in task.visible for text in (case.argument, case.expected)}
        assert not shown & hidden_calls(task)
        assert {key for calls in task.job()["batches"] for call in calls for key in call} == {
            "function",
            "args",
        }


@pytest.mark.parametrize(
    ("pack", "path", "value", "fix"),
    [
        ("classic", "api", None, "go together"),
        ("classic", "api.months", "cal_epoch", "two names"),
        ("classic", "calendar.form", "{year}-{day}", "a form has"),
        ("classic", "calendar.form", "{year}{month}{day}", "a form has"),
        ("classic", "calendar.form", "{year} {name} {month}", "a form has"),
        ("classic", "calendar.month_names", ["Thaw"] * 13, "name of its own"),
        ("classic", "calendar.month_lengths", [28] * 12, "at least 13"),
        ("classic", "calendar.month_lengths", [28] * 13, "more varied"),
        ("ranked", "word_ends", ["a"], "add more"),
        ("ranked", "months_names", ["epoch"], "remove one"),
        ("ranked", "submissions", 1, "greater than or equal to 2"),
    ],
)
def test_a_faulty_section_names_its_fix(pack, path, value, fix):
    with pytest.raises(ValueError, match=fix):
        changed(pack, path, value)


def test_one_calendar_cannot_serve_as_questions_of_their_own():
    with pytest.raises(ValueError, match="add to word_starts"):
        EVENT.deal(section(EVENT, "classic"), Dealer(1, "forge", [EXPERT.agent], True))


def test_every_allowed_leap_rule_and_reform_year_can_be_dealt():
    classic = section(EVENT, "classic")
    for year in (12, 30):
        for every in range(2, 9):
            calendar = classic.calendar.model_copy(
                update={"reform_year": year, "leap_every": every}
            )
            own = classic.model_copy(update={"calendar": calendar})
            dealt = EVENT.deal(own, Dealer(every, "forge", [EXPERT.agent], False))
            assert len(dealt.tasks["@ada_bot"].plain) == 13
