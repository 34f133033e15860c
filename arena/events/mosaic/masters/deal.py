"""The pack's section for the Mosaic of the Masters, and the notes and queries dealt from it.

The truth is a set of cases. A case has one value for each name and number in the pack's facts, such
as a ship, the island that it supplies and that island's toll. Every fact of every case becomes a
note with a source. Some cases then get one twist: a note is first posted wrong and later corrected,
or contradicted by the source that agents are told to doubt, or withdrawn.

A query is one of the pack's questions about one case, with figures of the agent's own. The notes
that it needs are found by walking from the name that it gives to the numbers in its formulas, so
the deal knows which twist bears on each query, and gives every agent the same mix.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.mosaic.deal import MIN_DOMAINS, MIN_NEEDED, Points, usable_source_names
from arena.events.shared.asking import with_request
from arena.events.shared.sections import (
    Deal,
    PlainText,
    Seconds,
    Text,
    Word,
    check_gaps,
    fill,
    gaps_in,
    in_batches,
    listed,
    shuffled,
    with_gaps,
)
from arena.events.shared.specifics import (
    FRESH_STARTS,
    TRIES,
    Invents,
    Result,
    Specifics,
    Value,
    names_in,
    solved,
    unusable,
)
from arena.log.entries import Frozen

Twist = Literal["corrected", "disputed", "withdrawn"]
Kind = Twist | Literal["plain"]
Count = Annotated[int, Field(ge=0, le=40)]

UNKNOWN = "unknown"  # the key of a part that the standing notes do not settle
LABELS = ("a", "b")
_DOUBTED_SHARE = 0.1  # of the plain notes, so that an agent cannot simply ignore that source


class Fact(Section):
    """The topic names what the fact is about. The text adds one more name or number."""

    domain: Text
    topic: Text
    text: Text

    @property
    def about(self) -> str:
        return min(gaps_in(self.topic))

    @property
    def gives(self) -> str:
        return min(gaps_in(self.text) - {self.about})

    @model_validator(mode="after")
    def _joins_two(self) -> Self:
        topic, text = gaps_in(self.topic), gaps_in(self.text)
        if len(topic) != 1 or len(text) != 2 or not topic < text:
            raise ValueError(
                f"put one name in braces into the topic {self.topic!r}, and that name and one "
                "other name or number into its text"
            )
        return self


class Question(Section):
    setting: Text
    a: Result
    b: Result

    @property
    def text(self) -> str:
        return f"{self.setting} (a) {self.a.ask} (b) {self.b.ask}"


class Wording(Section):
    doubted_kind: Text
    rule: Annotated[Text, with_gaps("doubted", may="batches")]
    batch: Annotated[Text, with_gaps("number notes", may="batches")]
    note: Annotated[Text, with_gaps("source statement")]
    correction: Annotated[Text, with_gaps("source statement", may="topic")]
    withdrawal: Annotated[Text, with_gaps("source topic")]
    instructions: PlainText
    form: PlainText


class MastersMosaicSection(Invents, Specifics):
    cases: int = Field(default=10, ge=2, le=40)
    corrected: Count = 4
    disputed: Count = 3
    withdrawn: Count = 2
    batches: int = Field(default=6, ge=2, le=40)
    sources_in_domain: int = Field(default=5, ge=1, le=20)
    window: Seconds = 100
    queries: tuple[Kind, ...] = Field(max_length=19)
    points: Points = Points()
    domains: dict[Text, Text]  # and the kind of source that each has, such as "Archive"
    source_names: tuple[Word, ...]
    facts: tuple[Fact, ...] = Field(min_length=MIN_NEEDED, max_length=20)
    questions: tuple[Question, ...] = Field(min_length=1, max_length=100)
    wording: Wording

    @property
    def source_count(self) -> int:
        return len(self.domains) * self.sources_in_domain + 1

    @property
    def in_facts(self) -> set[str]:
        return gaps_in(*(fact.text for fact in self.facts))

    def needs(self, question: Question) -> tuple[set[Fact], set[Fact]]:
        """The facts that lead from the question's name to the numbers of each of its parts."""
        shown = gaps_in(question.text)
        given = shown & self.in_facts
        if len(given) != 1 or not given <= set(self.names):
            raise ValueError(
                f"let the question {question.setting!r} show one of {listed(self.names)}, "
                "and nothing else from the facts"
            )
        paths: dict[str, set[Fact]] = {name: set() for name in shown}
        for _ in self.facts:
            for fact in self.facts:
                for known, new in ((fact.about, fact.gives), (fact.gives, fact.about)):
                    if known in paths and known in self.names:
                        paths.setdefault(new, paths[known] | {fact})
        a, b = names_in(question.a.answer), names_in(question.b.answer)
        if unreached := (a | b) - (paths.keys() & self.numbers.keys()):
            raise ValueError(
                f"{listed(unreached)} is not a number that the question {question.setting!r} "
                "shows or that facts lead to: change its formulas"
            )
        return {f for name in a for f in paths[name]}, {f for name in b for f in paths[name]}

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        check_gaps([fact.text for fact in self.facts], self.declared)
        check_gaps([question.text for question in self.questions], self.declared)
        self._check_facts()
        for question in self.questions:
            a, b = self.needs(question)
            if not a or len(a | b) < MIN_NEEDED or len({f.domain for f in a | b}) < MIN_DOMAINS:
                raise ValueError(
                    f"make the question {question.text!r} need {MIN_NEEDED} facts from "
                    f"{MIN_DOMAINS} domains, and at least one of them in its part a"
                )
        if self.corrected + self.disputed + self.withdrawn >= self.cases:
            raise ValueError("make cases larger than corrected, disputed and withdrawn together")
        if absent := {kind for kind in self.queries if kind != "plain" and not getattr(self, kind)}:
            raise ValueError(f"raise {listed(absent)} above 0, or take it out of queries")
        self.require_names(self.cases * len(self.names))
        different = {name.lower() for name in self.source_names}
        if len(different) < max(self.source_count, len(self.source_names)):
            raise ValueError(f"give at least {self.source_count} source_names, all different")
        return self

    def _check_facts(self) -> None:
        # If a value could be reached in two ways, withdrawing a note would not hide it.
        given = Counter(fact.gives for fact in self.facts)
        if max(given.values()) > 1 or len(self.in_facts) != len(self.facts) + 1:
            raise ValueError(
                "let exactly one fact give each name and number, except the first name"
            )
        for fact in self.facts:
            if fact.domain not in self.domains:
                raise ValueError(f"add {fact.domain!r} to domains, or use {listed(self.domains)}")
            span = self.numbers.get(fact.gives)
            varies = isinstance(span, tuple) and span[0] + span[2] <= span[1]
            if fact.about not in self.names or not (fact.gives in self.names or varies):
                raise ValueError(
                    f"let {fact.text!r} be about one of names, and give another of them or a "
                    "number with a range"
                )


class Query(Frozen):
    kind: Kind
    text: str
    keys: tuple[str, str]
    sources: tuple[str, ...]  # those that a full answer names
    allowed: tuple[str, ...]  # those that it may also name, such as an overruled one


class MastersMosaicDeal(Deal):
    window: float
    points: Points
    batches: tuple[str, ...]
    instructions: str
    sources: tuple[str, ...]
    queries: dict[str, tuple[Query, ...]]

    @property
    def rounds(self) -> int:
        return max(map(len, self.queries.values()), default=0)


def item_of(n: int) -> str:
    return f"query/{n + 1}"


Place = tuple[int, Fact]  # one fact of one case


@dataclass
class _World:
    cases: list[dict[str, Value]]
    doubted: str
    twists: dict[Place, Twist]
    source_of: dict[Place, str] = field(default_factory=dict)
    # The true notes whose name a wrong note also claims. No query is dealt on them, since it would
    # turn on the twist of another case.
    contested: set[Place] = field(default_factory=set)


class _Subject(NamedTuple):
    """A question about a case, by their positions, and the facts that its parts need."""

    question: int
    case: int
    a: set[Fact]
    b: set[Fact]


def make_deal(section: MastersMosaicSection, dealer: Dealer) -> MastersMosaicDeal:
    names = usable_source_names(section.source_names, section.source_count, dealer)
    sources = dealer.random("sources").sample(names, section.source_count)
    needs = [section.needs(question) for question in section.questions]
    for attempt in range(FRESH_STARTS):
        chance = dealer.random("notes", attempt)
        world = _world(section, needs, sources[0], chance)
        notes = _notes(section, world, sources[1:], chance)
        subjects = _subjects(world, needs)
        if all(subjects[kind] for kind in ("plain", *section.queries)):
            return MastersMosaicDeal.of(
                section,
                batches=_batches(section, world, notes),
                instructions=with_request(section.wording.instructions, section.wording.form),
                sources=sources,
                queries=_queries(section, world, subjects, dealer),
            )
    raise ValueError(
        "add questions, so that every kind in queries can be dealt: a withdrawn one needs a number "
        "from the facts that only part b uses"
    )


def _world(
    section: MastersMosaicSection,
    needs: Sequence[tuple[set[Fact], set[Fact]]],
    doubted: str,
    chance: random.Random,
) -> _World:
    invented = iter(chance.sample(section.invented(), section.cases * len(section.names)))
    cases: list[dict[str, Value]] = [
        {name: next(invented) for name in section.names} for _ in range(section.cases)
    ]
    for number in sorted(section.in_facts & section.numbers.keys()):
        taken: set[Value] = set()
        for case in cases:
            case |= section.draw([number], chance, (), taken)
    used = [fact for fact in section.facts if any(fact in a | b for a, b in needs)]
    # Only a number is withdrawn, since a link between two names could be found by elimination.
    numbers = [fact for fact in used if fact.gives in section.numbers]
    in_b_only = [fact for fact in numbers if any(fact in b - a for a, b in needs)]
    plan: tuple[tuple[Twist, int, list[Fact]], ...] = (
        ("corrected", section.corrected, used),
        ("disputed", section.disputed, used),
        ("withdrawn", section.withdrawn, in_b_only or numbers),
    )
    twists: dict[Place, Twist] = {}
    for twist, count, facts in plan:
        for fact in (shuffled(facts, chance) * count)[:count]:
            twists[len(twists), fact] = twist
    return _World(cases, doubted, twists)


def _notes(
    section: MastersMosaicSection, world: _World, sources: Sequence[str], chance: random.Random
) -> list[str]:
    """All the notes in the order of posting. A twist comes well after the note that it is about."""
    wording, size = section.wording, section.sources_in_domain
    by_domain = {name: sources[n * size : (n + 1) * size] for n, name in enumerate(section.domains)}
    doubted = f"{world.doubted} {wording.doubted_kind}"
    timed: list[tuple[float, str]] = []
    for n, case in enumerate(world.cases):
        for fact in section.facts:
            twist, name = world.twists.get((n, fact)), chance.choice(by_domain[fact.domain])
            source = f"{name} {section.domains[fact.domain]}"
            if not twist and chance.random() < _DOUBTED_SHARE:
                name, source = world.doubted, doubted
            world.source_of[n, fact] = name
            right = {"source": source, "statement": fill(fact.text, case)}
            right["topic"] = fill(fact.topic, case)
            texts = [fill(wording.note, right)]
            if twist == "withdrawn":
                texts.append(fill(wording.withdrawal, right))
            elif twist:
                wrong = right | {"statement": _wrong_statement(section, world, (n, fact), chance)}
                if twist == "corrected":
                    texts = [fill(wording.note, wrong), fill(wording.correction, right)]
                else:
                    # It comes second, so that "the latest note stands" gives the wrong answer.
                    texts.append(fill(wording.note, wrong | {"source": doubted}))
            first = chance.uniform(0, 0.6 if twist else 1)
            timed += zip((first, chance.uniform(min(1, first + 0.3), 1)), texts, strict=False)
    return [text for _, text in sorted(timed)]


def _wrong_statement(
    section: MastersMosaicSection, world: _World, place: Place, chance: random.Random
) -> str:
    """A wrong name is another case's, so that following it leads to a plausible wrong answer."""
    n, fact = place
    case = world.cases[n]
    if fact.gives in section.numbers:
        return fill(fact.text, case | section.draw([fact.gives], chance, (), {case[fact.gives]}))
    other = chance.choice([m for m in range(section.cases) if m != n])
    world.contested.add((other, fact))
    return fill(fact.text, case | {fact.gives: world.cases[other][fact.gives]})


def _batches(section: MastersMosaicSection, world: _World, notes: list[str]) -> tuple[str, ...]:
    wording, count = section.wording, min(section.batches, len(notes))
    values = {"batches": count, "doubted": f"{world.doubted} {wording.doubted_kind}"}
    first, *rest = (
        fill(wording.batch, values | {"number": n, "notes": "\n".join(part)})
        for n, part in enumerate(in_batches(notes, count), 1)
    )
    return f"{fill(wording.rule, values)}\n\n{first}", *rest


def _subjects(
    world: _World, needs: Sequence[tuple[set[Fact], set[Fact]]]
) -> dict[Kind, list[_Subject]]:
    subjects: dict[Kind, list[_Subject]] = defaultdict(list)
    for case in range(len(world.cases)):
        for question, (a, b) in enumerate(needs):
            twists = [world.twists[case, fact] for fact in a | b if (case, fact) in world.twists]
            contested = any((case, fact) in world.contested for fact in a | b)
            a_is_withdrawn = any(world.twists.get((case, fact)) == "withdrawn" for fact in a)
            if not contested and not a_is_withdrawn:
                subjects[twists[0] if twists else "plain"].append(_Subject(question, case, a, b))
    return subjects


def _queries(
    section: MastersMosaicSection,
    world: _World,
    subjects: dict[Kind, list[_Subject]],
    dealer: Dealer,
) -> dict[str, tuple[Query, ...]]:
    keys_in_room: dict[str, set[str]] = defaultdict(set)
    asked_in_room: dict[str, list[_Subject]] = defaultdict(list)

    def hand(seat: int) -> tuple[Query, ...]:
        room, chance = dealer.agents[seat].room, dealer.random("hand", seat)
        own: list[_Subject] = []
        queries = []
        kinds: list[Kind] = ["plain", *shuffled(section.queries, chance)]
        for kind in kinds:
            subject = _freshest(subjects[kind], own, asked_in_room[room], chance)
            text, keys = _worked(section, world, subject, keys_in_room[room], chance)
            if not keys_in_room[room].isdisjoint(keys):
                dealer.warn(
                    "Some agents in one room share a result in mosaic. Widen the pack's numbers."
                )
            keys_in_room[room].update(keys)
            own.append(subject)
            queries.append(_query(world, subject, kind, text, keys))
        asked_in_room[room] += own
        return tuple(queries)

    return dealer.hands(hand)


def _freshest(
    subjects: list[_Subject], own: list[_Subject], rivals: list[_Subject], chance: random.Random
) -> _Subject:
    """The subject that repeats least of the agent's other queries, and then of its rivals'."""

    def repeats(subject: _Subject) -> tuple[int, ...]:
        return (
            sum(one.case == subject.case for one in own),
            sum(one.case == subject.case for one in rivals),
            sum(one.question == subject.question for one in own) + rivals.count(subject),
        )

    return min(shuffled(subjects, chance), key=repeats)


def _worked(
    section: MastersMosaicSection,
    world: _World,
    subject: _Subject,
    taken: set[str],
    chance: random.Random,
) -> tuple[str, tuple[str, str]]:
    """The question with figures of its own and its results, unlike those taken if possible."""
    question, case = section.questions[subject.question], world.cases[subject.case]
    figures = gaps_in(question.text) - case.keys()
    for avoided in (taken, set()):
        for _ in range(TRIES):
            values = case | section.draw(figures, chance, (), set())
            if parts := solved({"a": question.a, "b": question.b}, LABELS, values, avoided):
                return fill(question.text, values), (parts[0].key, parts[1].key)
    raise unusable(question.setting)


def _query(world: _World, subject: _Subject, kind: Kind, text: str, keys: tuple[str, str]) -> Query:
    a, b = ({world.source_of[subject.case, f] for f in facts} for facts in (subject.a, subject.b))
    needed = a if kind == "withdrawn" else a | b
    return Query(
        kind=kind,
        text=text,
        keys=(keys[0], UNKNOWN) if kind == "withdrawn" else keys,
        sources=tuple(sorted(needed)),
        allowed=tuple(sorted((b | {world.doubted}) - needed)),
    )
