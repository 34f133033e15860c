import itertools

import pytest

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.log.entries import Agent
from arena.packs import deal_pack, load_pack, locate

AGENTS = [Agent(handle="@ada", name="Ada", room="main")]
OWN = """\
name = "Café cup"
[syllogism]
window = 60
[[syllogism.rounds]]
rule = "deduction"
terms = ["oak", "tree", "plant"]
"""


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.toml"
    path.write_bytes(text.encode(encoding))
    return str(path)


def items(pack, seed):
    """What one agent is asked, with the keys."""
    dealt = deal_pack(pack, seed, AGENTS, list(EVENTS)).deal
    events = EVENTS.values()
    return {
        p for e in events for p in e.describe(e.deal_type.model_validate(dealt[e.name]), "@ada")
    }


def test_a_seed_deals_the_same_again_and_two_seeds_share_under_a_fifth(seeds):
    pack = load_pack("ranked")
    hands = [items(pack, seed) for seed in seeds]
    assert deal_pack(pack, 5, AGENTS, list(EVENTS)) == deal_pack(pack, 5, AGENTS, list(EVENTS))
    assert max(len(a & b) / len(a) for a, b in itertools.combinations(hands, 2)) < 0.2


def test_the_seed_shuffles_the_events():
    pack = load_pack("classic")
    assert len({deal_pack(pack, seed, AGENTS, list(EVENTS)).events for seed in range(6)}) > 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pack_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    clean = load_pack(saved(tmp_path, OWN))
    windows = load_pack(saved(tmp_path, OWN.replace("\n", "\r\n"), encoding))
    assert (windows.digest, windows.header.name) == (clean.digest, "Café cup")


def test_case_and_pasted_spaces_do_not_matter(tmp_path):
    clean = load_pack(saved(tmp_path, OWN)).digest
    typed = OWN.replace('rule = "deduction"', 'Rule =\u00a0"Deduction"')
    assert load_pack(saved(tmp_path, typed)).digest == clean


def test_an_events_file_stands_for_its_folder():
    assert load_pack(str(locate("classic") / "mirage.toml")).digest == load_pack("classic").digest


@pytest.mark.parametrize("name", ["~no-such-user/pack", "x" * 300])
def test_a_name_that_cannot_be_a_path_is_no_pack(name):
    with pytest.raises(ArenaError, match="There is no pack"):
        load_pack(name)


@pytest.mark.parametrize("more", ["add.rounds", "add.Rounds", "Add.rounds"])
def test_a_pack_can_extend_another_and_add_to_its_lists(tmp_path, more):
    text = f'extends = "ranked"\n[[syllogism.{more}]]\nrule = "induction"\n'
    pack = load_pack(saved(tmp_path, text))
    assert list(pack.sections) == list(EVENTS)
    assert (pack.header.name, pack.header.own_questions) == ("mine", True)
    assert len(pack.sections["syllogism"].rounds) == 6
    assert pack.digest != load_pack("ranked").digest


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"oak", ', "", ["syllogism, rounds #1", "give 3 different terms"]),
        ("window", "windw", ["windw", "write window"]),
        ("60", "-1", ["window", "greater than 0"]),
        ('"deduction"', '"magic"', ["rounds #1, rule", "'abduction'", "magic"]),
        ('rule = "deduction"', "", ["rounds #1, rule", "missing"]),
        ('"deduction"', "“deduction”", ["line 5", "straight quotes"]),
        ("[syllogism]", 'extends = "mine.toml"\n[syllogism]', ["circle"]),
        ("[syllogism]", 'events = ["forge"]\n[syllogism]', ["no section for forge"]),
        ("syllogism", "silogism", ["silogism", "syllogism"]),
    ],
)
def test_a_faulty_pack_is_refused_with_file_item_and_fix(tmp_path, old, new, words):
    with pytest.raises(ArenaError) as refusal:
        load_pack(saved(tmp_path, OWN.replace(old, new)))
    assert all(word in str(refusal.value) for word in ("mine.toml", *words)), refusal.value
