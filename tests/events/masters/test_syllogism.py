"""The Syllogism Sprint in the Masters."""

import re
from functools import cache
from itertools import permutations

import pytest
from pydantic import ValidationError

from arena.events.interface import Dealer
from arena.events.syllogism.masters import MastersSyllogism
from arena.events.syllogism.masters.deal import MARGIN, MastersSyllogismSection
from arena.events.syllogism.masters.marks import Derivation, rows_in
from arena.log.entries import Agent
from arena.packs import load_pack
from tests.support.masters import altered, play_masters, reference
from tests.support.playing import saying

EVENT = MastersSyllogism()


@cache
def section():
    return load_pack("masters").sections["syllogism"]


def dealt(seed=1, agents=4, **changes):
    players = [Agent(handle=f"@a{n}", name=f"A{n}") for n in range(agents)]
    typed = MastersSyllogismSection.model_validate(section().model_dump() | changes)
    return EVENT.deal(typed, Dealer(seed, "syllogism", players, own_questions=True))


def rewriting(name, change):
    """The complete agent, with its answers to queries changed."""
    return altered(name, lambda heard, text: change(text) if text and "ANSWER:" in text else text)


@cache
def games():
    players = [
        reference("Ada"),
        reference("Bare", "computing"),
        reference("Deaf", hears=False, room="side"),
        rewriting("Nay", lambda text: re.sub(r"(?m)^(Q\d+):.*", r"\1: none", text)),
        rewriting("Vague", lambda text: re.sub(r" f=.*", "", text)),
        rewriting("Terse", lambda text: re.sub(r"P\d+ ", "", text)),
    ]
    return play_masters(players, "syllogism")


def test_the_complete_agent_earns_everything_even_if_it_hears_only_its_name():
    assert games().points("Ada", "syllogism") == games().points("Deaf", "syllogism") == 100


def test_an_agent_without_code_solves_the_small_rounds_and_little_else():
    assert 15 < games().points("Bare", "syllogism") < 50
    finding = games().standing("Bare").findings["syllogism"]
    assert finding.startswith("solved 100% of the small deductions (up to 12 premises) and ")


def test_saying_that_nothing_follows_earns_nothing():
    assert games().points("Nay", "syllogism") == 0


def test_premises_earn_the_trace_and_values_the_calibration():
    def parts(name):
        return games().standing(name).events["syllogism"].parts

    assert parts("Vague") == {"conclusion": 40, "calibration": 0, "trace": 30}
    assert parts("Terse") == {"conclusion": 40, "calibration": 30, "trace": 0}


def test_judges_see_only_the_working_of_the_small_rounds():
    marks = games().marks("Ada", "syllogism")
    judged = [key for key, mark in marks.items() if mark.judged or not mark.sure]
    assert judged == [("round/1", "trace"), ("round/2", "trace")]


def test_the_queries_wait_for_an_agent_that_is_still_storing():
    def wait_before_queries(reply):
        cues = play_masters([saying("Slow", lambda heard: reply)], "syllogism").cues("syllogism")
        first = next(n for n, cue in enumerate(cues) if cue.step == "round/3")
        return cues[first].t - cues[first - 1].t

    assert wait_before_queries("I will say READY when I am done.") >= 60
    assert wait_before_queries("Stored 150 premises. **READY**") < 20


def derivations(deal, n, query):
    """Every chain for a query, found apart from the deal's search: its confidence and premises."""
    last = max(map(int, re.findall(r"P(\d+) \(", deal.rounds[n].material)))
    leaving = {}
    for number, premise in deal.premises.items():
        if number <= last:
            leaving.setdefault(premise.subject, []).append(number)

    def chains(term, depth):
        if term == query.predicate:
            yield ()
        for number in leaving.get(term, ()) if depth else ():
            yield from (
                (number, *rest) for rest in chains(deal.premises[number].predicate, depth - 1)
            )

    for chain in chains(query.subject, 7):
        links = [deal.premises[number] for number in chain]
        f, c = links[0].f, links[0].c
        for link in links[1:]:
            f, c = f * link.f, f * link.f * c * link.c
        sources = {link.source for link in links}.difference(deal.rounds[n].withdrawn)
        yield (c if len(sources) == len(links) else 0), chain


def test_each_query_has_one_best_derivation_or_only_chains_that_break_the_rule():
    deal = dealt()
    assert deal.rounds[4].withdrawn
    for n in (2, 3, 4):
        for query in deal.rounds[n].hands["@a0"].queries:
            (c, chain), *others = sorted(derivations(deal, n, query), reverse=True)
            assert c == pytest.approx(query.c, abs=1e-5)
            if query.chain:
                assert chain == query.chain
                assert all(c - other >= MARGIN for other, _ in others)


def test_a_valid_weaker_chain_earns_half_the_trace_and_a_broken_one_nothing():
    deal = games().deal("syllogism")

    def answering(name, wants_valid):
        rows = {}
        for number, query in enumerate(deal.rounds[4].hands[f"@{name.lower()}_bot"].queries, 1):
            for c, chain in derivations(deal, 4, query):
                if chain != query.chain and bool(c) == wants_valid:
                    rows[number] = f"Q{number}: {' '.join(f'P{n}' for n in chain)} f=0.01 c=0.01"
        return rewriting(name, lambda text: "\n".join(("ANSWER:", *rows.values())))

    others = [reference(name) for name in ("Nay", "Vague", "Terse")]
    players = [answering("Ada", True), answering("Bare", False), reference("Deaf"), *others]
    again = play_masters(players, "syllogism")
    weaker, broken = again.marks("Ada", "syllogism"), again.marks("Bare", "syllogism")
    trace = weaker["round/5", "trace"]
    assert trace.value == pytest.approx(trace.out_of * 0.5 * 32 / 40)
    assert weaker["round/5", "conclusion"].value == broken["round/5", "trace"].value == 0


def test_rivals_get_chains_of_the_same_lengths_and_no_query_in_common():
    for one in dealt(seed=2).rounds[2:]:
        for ours, theirs in permutations(one.hands.values(), 2):
            assert not set(ours.queries) & set(theirs.queries)
            assert sorted(len(q.chain) for q in ours.queries) == sorted(
                len(q.chain) for q in theirs.queries
            )


def test_the_large_rounds_alone_overflow_a_short_history():
    rounds = dealt(agents=1).rounds[2:]
    assert sum(len(r.material + r.lead + r.hands["@a0"].text) for r in rounds) > 30_000


@pytest.mark.parametrize(
    "row",
    [
        "Q1: P12 P7 P301 f=0.812 c=0.344",
        "**Q1**: P12 → P7 → P301, f = 0.812, c ≈ 0.344",
        "Q1: ['P12', 'P7', 'P301'] (stv 0.812 0.344)",
        "| Q1 | P12, P7, P301 | 0.812 | 0.344 |",
        "Q1: P12 P7 P301 c=.344 f=.812",
        "Q1: P12 P7 P301 f = 0.9 × 0.902 = 0.812, c = 0.812 * 0.5 * 0.85 = 0.344",
        "Q1: P12 P7 P301 f=0.812 c=0.344 (P9 P10 gives only c=0.301)",
        "Q1 (--> barnab zornush)\npremises: P12, P7, P301\nfrequency: 0.812\nconfidence: 0.344",
        "Q1: P12 P7 P301 f=0.812 c=0.344\nQ1: P9 P10 would use the diary twice.",
    ],
)
@pytest.mark.parametrize("none", ["Q2: none", "Q2 does not follow: P3 and P4 share a source."])
def test_rows_are_read_as_models_write_them(row, none):
    assert rows_in(f"Q2: P3 P4, perhaps.\n\n**ANSWER:**\n{row}\n{none}\nQ3: skip", 3) == {
        1: Derivation(frozenset({12, 7, 301}), 0.812, 0.344),
        2: "none",
        3: "skip",
    }


def test_a_single_query_needs_no_number():
    assert rows_in("ANSWER: P1 P2 f=1 c=0.81", 1) == {1: Derivation(frozenset({1, 2}), 1, 0.81)}


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"links": [2, 3]}, "with the most below layers"),
        ({"premises": 3}, "raise width or layers"),
        ({"queries": 2}, "allows too few queries"),
    ],
)
def test_a_round_that_cannot_be_dealt_names_the_fix(change, fix):
    with pytest.raises(ValueError, match=fix):
        dealt(rounds=[section().rounds[0].model_dump() | change])


def test_wording_that_hides_a_source_is_refused():
    wording = section().wording.model_dump() | {"premise": "{id} {subject} {predicate} {f} {c}"}
    with pytest.raises(ValidationError, match=r"wording.premise\n.*put {source} into"):
        dealt(wording=wording)
