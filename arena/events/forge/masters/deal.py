"""The Forge's section of the Masters pack, and what is dealt from it.

Each agent gets a `Service` of its own. All get the same change to it in the second sitting, and the
same cases to search.
"""

import random
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from arena.events.forge.deal import MIN_WORDS, Submissions, Syllable, Window
from arena.events.forge.masters.search import Load, Search, deal_load
from arena.events.forge.masters.service import (
    CAME_IN,
    CANCELLED,
    CHANGED_FROM,
    WENT_OUT,
    Change,
    Depot,
    Replies,
    Row,
    Service,
)
from arena.events.forge.task import Word
from arena.events.interface import Dealer, Section
from arena.events.shared.sections import (
    Deal,
    Text,
    Worth,
    invented_words,
    require_gaps,
    shuffled,
    with_gaps,
)

WORDS_EACH = 6  # the functions' prefix, the account, two units and two marks
DEPOTS = 10  # alternately below and above CHANGED_FROM; the first two are the samples

Template = Annotated[str, Field(min_length=1, max_length=3000)]


class Wording(Section):
    first: Annotated[
        Template, with_gaps("account depots read explain example depot calls time submissions")
    ]
    keep: Annotated[Template, with_gaps("result")]
    passed: Annotated[Template, with_gaps()]
    unfinished: Annotated[Template, with_gaps()]
    search: Annotated[Template, with_gaps("function weights limit crates turns time submissions")]
    second: Annotated[Template, with_gaps("example time submissions")]
    called: Annotated[Template, with_gaps("report calls time submissions")]
    no_calls: Annotated[Template, with_gaps("time submissions")]
    cut: Annotated[Template, with_gaps("time")]
    failed: Annotated[Template, with_gaps("report notice calls time submissions")]
    notice: Annotated[Template, with_gaps("change")]
    searched: Annotated[Template, with_gaps("report baseline crates time submissions")]
    filled: Annotated[Template, with_gaps("count")]


class First(Section):
    window: Window = 420
    submissions: Submissions = 3
    calls: int = Field(default=24, ge=15, le=100)


class Second(Section):
    window: Window = 240
    submissions: Submissions = 3


class Points(Section):
    first_correctness: Worth = 10
    first_adaptation: Worth = 5
    first_quality: Worth = 10
    search_quality: Worth = 30
    second_correctness: Worth = 25
    second_adaptation: Worth = 20


class MastersForgeSection(Section):
    first: First = First()
    search: Search = Search()
    second: Second = Second()
    points: Points = Points()
    word_starts: tuple[Syllable, ...] = Field(max_length=200)
    word_ends: tuple[Syllable, ...] = Field(max_length=200)
    goods: tuple[Word, ...] = Field(min_length=2)
    joiners: tuple[Literal[":", "/", ".", "-", "+", "="], ...] = Field(min_length=1)
    changes: dict[Change, Text] = Field(min_length=1)
    wording: Wording
    replies: Replies

    @property
    def words(self) -> list[str]:
        return invented_words(self.word_starts, self.word_ends)

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if len(self.words) < MIN_WORDS:
            raise ValueError(
                f"word_starts and word_ends make {len(self.words)} words: add more to reach "
                f"{MIN_WORDS}"
            )
        for name, text in self.changes.items():
            require_gaps(text, ("number", "more") if name == "unit" else ("number",))
        return self


class MastersForgeDeal(Deal):
    first: First
    search: Search
    second: Second
    points: Points
    wording: Wording
    replies: Replies
    change: str  # the notice of it, with the gaps that each agent's service fills
    loads: tuple[Load, ...]  # the same for all; the first is the sample
    services: dict[str, Service]


def make_deal(section: MastersForgeSection, dealer: Dealer) -> MastersForgeDeal:
    common, words = dealer.random("common"), section.words
    needed = DEPOTS + WORDS_EACH * len(dealer.agents)
    if len(words) < needed:
        raise ValueError(
            f"services for {len(dealer.agents)} agents take {needed} invented words, "
            f"and there are {len(words)}: add to word_starts and word_ends"
        )
    change = common.choice(sorted(section.changes))
    common.shuffle(words)

    def service(seat: int) -> Service:
        secrets = words[DEPOTS + seat * WORDS_EACH :][:WORDS_EACH]
        return _service(section, secrets, words[:DEPOTS], change, dealer.random("seat", seat))

    cases = range(1 + section.search.cases)
    loads = [deal_load(section.search, dealer.random("load", n)) for n in cases]
    return MastersForgeDeal.of(
        section, change=section.changes[change], loads=loads, services=dealer.hands(service)
    )


def _service(
    section: MastersForgeSection,
    words: Sequence[str],
    depot_names: Sequence[str],
    change: Change,
    chance: random.Random,
) -> Service:
    prefix, account, light, heavy, cancelled, went_out = words
    service = Service(
        prefix=prefix,
        account=chance.choice((account.upper(), account.title())),
        joiner=chance.choice(section.joiners),
        digits=chance.randint(3, 5),
        number_first=chance.random() < 0.5,
        first_row=chance.randint(0, 1),
        page=chance.randint(3, 4),
        units=(light, heavy),
        weights=(chance.randint(3, 19), chance.randint(23, 79)),
        marks=("", cancelled, went_out),
        change=change,
        more=chance.randint(2, 9),
    )
    low, high = (chance.sample(range(n, n + 39), DEPOTS) for n in (CHANGED_FROM - 39, CHANGED_FROM))
    # The first sample ends within a page and the second at a page's end, as hidden ledgers may.
    sizes = [2 * service.page + 1, 2 * service.page, *chance.sample(range(6, 18), DEPOTS - 2)]
    depots = tuple(
        _depot(service, name, (low, high)[n % 2][n], size, section.goods, chance)
        for n, (name, size) in enumerate(zip(depot_names, sizes, strict=True))
    )
    return service.model_copy(update={"depots": depots})


def _depot(
    service: Service, name: str, number: int, size: int, goods: Sequence[str], chance: random.Random
) -> Depot:
    """More comes in than can go out, and swapping the marks always changes the item's stock."""
    item = chance.choice(goods)
    while True:
        rows = [
            Row(item, chance.randint(20, 60), 0, CAME_IN),
            Row(item, chance.randint(30, 90), 1, CAME_IN),
            Row(item, chance.randint(2, 9), chance.randint(0, 1), CANCELLED),
            Row(item, chance.randint(2, 9), chance.randint(0, 1), WENT_OUT),
        ]
        if len({row.quantity * service.weights[row.unit] for row in rows[2:]}) == 2:
            break
    others = [other for other in goods if other != item]
    rows += (
        Row(chance.choice(others), chance.randint(2, 60), chance.randint(0, 1), mark)
        for mark in chance.choices((CAME_IN, CANCELLED), (4, 1), k=size - len(rows))
    )
    return Depot(name, number, item, tuple(shuffled(rows, chance)))
