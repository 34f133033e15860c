"""The Mosaic of the Masters: its deal, its marks, and agents that remember more or less."""

import re
import tomllib
from functools import cache
from importlib.resources import files

import pytest
from pydantic import ValidationError

from adapters.chat import Author
from arena.bots.client import Habits, Incoming
from arena.bots.masters.mosaic import MosaicSkill
from arena.events.interface import Dealer
from arena.events.mosaic.masters import MastersMosaic
from arena.log.entries import Agent
from tests.support.masters import altered, play_masters, reference

EVENT = MastersMosaic()
TYPED = tomllib.loads((files("event_packs") / "masters/mosaic.toml").read_text(encoding="utf-8"))
SECTION = EVENT.section_type.model_validate(TYPED)
LINE = re.compile(r"ANSWER: a = (\w+); b = (\w+); sources = (.*)")


def dealt(seed, count=12):
    agents = [Agent(handle=f"@bot{n}", name=f"Bot{n}") for n in range(count)]
    dealer = Dealer(seed, "mosaic", agents, own_questions=True)
    deal = EVENT.deal(SECTION, dealer)
    assert not dealer.warnings
    return deal


def solver(deal, rewrite=lambda notes: notes):
    """The reference skill after it has read the notes. It gives a query's results and sources."""
    skill = MosaicSkill(Author(id="1", handle="@ada_bot", name="Ada", is_bot=True))
    for batch in map(rewrite, deal.batches):
        skill.reply(Incoming(batch, batch))

    def solve(query):
        a, b, sources = LINE.match(skill.reply(Incoming(query.text, "", for_me=True))).groups()
        return (a, b), tuple(sources.split(", "))

    return solve


@pytest.mark.parametrize("seed", range(8))
def test_the_notes_alone_give_every_key_and_no_two_in_a_room_are_alike(seed):
    deal = dealt(seed)
    solve, queries = solver(deal), [q for hand in deal.queries.values() for q in hand]
    assert [solve(query) for query in queries] == [(q.keys, q.sources) for q in queries]
    numbers = [key for query in queries for key in query.keys if key != "unknown"]
    assert len(set(numbers)) == len(numbers) == 12 * 9
    for hand in deal.queries.values():
        kinds = [query.kind for query in hand]
        assert kinds[0] == "plain"
        assert sorted(kinds[1:]) == ["corrected", "corrected", "disputed", "withdrawn"]


@pytest.mark.parametrize(
    ("kind", "overlooked"),
    [
        ("corrected", r".* corrects .*"),
        ("withdrawn", r".* withdraws .*"),
        ("disputed", r"Where the \w+ Gazette disagrees"),
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_overlooking_a_twist_fails_every_query_that_turns_on_it(seed, kind, overlooked):
    deal = dealt(seed)
    solve = solver(deal, lambda notes: re.sub(overlooked, "", notes))
    for query in (query for hand in deal.queries.values() for query in hand):
        assert (solve(query)[0] != query.keys) == (query.kind == kind)


def rewording(name, form, **habits):
    """A complete agent whose answer lines are written in another way."""

    def changed(heard, text):
        line = LINE.match(text or "")
        return form.format(*line.groups()) if line else text

    return altered(name, changed, habits=Habits(**habits))


STYLES = {
    "Bold": "From my notes, 12 × 7 = 84.\n\n**ANSWER:** a = **{0}**; b = **{1}**; sources = {2}",
    "Lines": "ANSWER:\n- (a) {0} in one day\n- (b) {1} (12 crates at 7 each)\n- Sources: {2}",
    "Bare": "```\nANSWER: {0}; {1}; {2}\n```",
    "Commas": "Sources: {2}\nANSWER: a={0}, b={1}",
    "Bypart": "ANSWER: a = {0}; b = {1}; sources = (a) and (b): {2}. Hope that helps!",
    "Worked": "ANSWER: a = 3 × (40 + 2) = {0}; b = {1} (see the 2nd note); sources = {2}",
    "Second": "ANSWER: a = 1; b = 2; sources = none\nWait.\nANSWER: a: {0}; b: {1}; sources: {2}",
}
EVERY_SOURCE = ", ".join(SECTION.source_names)


@cache
def games():
    players = [
        reference("Ada"),
        reference("Blank", "memory"),
        reference("Slow", habits=Habits(thinks=55, links=False)),
        rewording("Prose", "| (a) | {0} |\n| (b) | {1} |\nSources: {2}"),
        rewording("Lister", "ANSWER: a = {0}; b = {1}; sources = " + EVERY_SOURCE),
        rewording("Hedger", "ANSWER: a = {0} or 17; b = 23 or {1}; sources = {2}"),
        rewording("Half", "ANSWER: a = 17; b = {1}; sources = {2}"),
        *(rewording(name, form) for name, form in STYLES.items()),
    ]
    return play_masters(players, "mosaic")


def parts(name):
    return games().standing(name).events["mosaic"].parts


def finding(name):
    return games().finding(name, "mosaic")


@pytest.mark.parametrize("name", ["Ada", *STYLES])
def test_a_right_answer_gets_full_marks_however_its_line_is_written(name):
    assert games().points(name, "mosaic") == 100
    assert all(mark.sure for mark in games().marks(name, "mosaic").values())
    assert finding(name) == "got 10 of 10 results from notes in the fresh room"


def test_an_agent_without_memory_gets_nothing_for_saying_unknown_quickly():
    assert games().points("Blank", "mosaic") == 0
    assert finding("Blank") == "got 0 of 10 results from notes in the fresh room"


def test_unknown_counts_only_beside_a_right_first_part():
    assert parts("Half") == {"accuracy": 16, "attribution": 12, "latency": 12}


def test_a_slow_agent_loses_only_latency():
    assert parts("Slow") == pytest.approx({"accuracy": 40, "attribution": 30, "latency": 15}, abs=1)
    assert finding("Slow").endswith("was slow to fetch them")


def test_naming_every_source_or_several_results_earns_nothing():
    assert parts("Lister")["attribution"] == 0
    assert finding("Lister").endswith("did not keep the sources well")
    assert games().points("Hedger", "mosaic") == 0


def test_a_reply_without_an_answer_line_is_read_and_left_to_the_judges():
    assert games().points("Prose", "mosaic") == 100
    assert not games().marks("Prose", "mosaic")["query/1", "accuracy"].sure


def test_notes_are_posted_once_for_all_and_fit_a_discord_message():
    notes = [cue.text for cue in games().cues("mosaic") if not cue.asks]
    assert len(notes) == 6
    assert sum(text.count("\n- ") for text in notes) == 60 + 4 + 3 + 2
    assert max(map(len, notes)) < 2000


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"cases": 9}, "make cases larger"),
        ({"withdrawn": 0}, "raise withdrawn above 0"),
        ({"source_names": ["Alder", "Birch"]}, "at least 16 source_names"),
        ({"facts": [*TYPED["facts"], TYPED["facts"][0]]}, "exactly one fact"),
        ({"wording": TYPED["wording"] | {"rule": "Trust everyone."}}, "put {doubted} into"),
        ({"questions": [TYPED["questions"][0] | {"setting": "Any island."}]}, "show one of"),
        ({"questions": [TYPED["questions"][0] | {"b": TYPED["questions"][0]["a"]}]}, "need 4"),
    ],
)
def test_a_pack_that_cannot_be_dealt_is_refused_with_the_fix(change, fix):
    with pytest.raises(ValidationError, match=re.escape(fix)):
        EVENT.section_type.model_validate(TYPED | change)
