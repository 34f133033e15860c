"""The pack's section for the Forge of the Masters, and the warehouse service dealt from it.

The service is one agent's API, whose rules can only be found out by calling it.

Each depot has a ledger, which is read a page at a time with a key. How the key is spelt, where the
pages begin and what the ledger's words mean are all dealt. An agent learns them from the errors and
explanations that `answer` gives to calls in the chat. Its programs meet the same service through
`tables`, where a faulty call is only refused.

In the second sitting one rule is different in the depots numbered `CHANGED_FROM` or higher.
"""

import ast
import random
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from arena.events.forge.deal import MIN_WORDS, Syllable
from arena.events.forge.task import Word
from arena.events.interface import Section
from arena.events.shared.quiz import fill
from arena.events.shared.specifics import Text, Worth, require_gaps
from arena.log.entries import Frozen
from arena.reading.code import parse

Change = Literal["key", "unit", "marks"]
Template = Annotated[str, Field(min_length=1, max_length=3000)]
Window = Annotated[float, Field(ge=30, le=7200)]
Submissions = Annotated[int, Field(ge=2, le=10)]


class Wording(Section):
    first: Template
    keep: Template
    passed: Template
    unfinished: Template
    search: Template
    second: Template
    called: Template
    no_calls: Template
    cut: Template
    failed: Template
    notice: Template
    searched: Template
    filled: Template

    @model_validator(mode="after")
    def _has_its_gaps(self) -> Self:
        gaps = {
            "first": "account depots read explain example depot calls time submissions",
            "keep": "result",
            "search": "function weights limit crates turns time submissions",
            "second": "example time submissions",
            "called": "report calls time submissions",
            "no_calls": "time submissions",
            "failed": "report notice calls time submissions",
            "cut": "time",
            "notice": "change",
            "searched": "report baseline crates time submissions",
            "filled": "count",
        }
        for name, text in self:
            require_gaps(name, text, gaps.get(name, "").split())
        return self


class Replies(Section):
    """What the service explains, and the faults that it names."""

    unit: Text
    cancelled: Text
    outgoing: Text
    no_such_word: Text
    no_such_function: Text
    arguments: Text
    key_account: Text
    key_depot: Text
    key_case: Text
    key_order: Text
    key_short: Text
    key_long: Text
    key_joiner: Text
    start_early: Text
    start_within: Text
    start_late: Text
    refused: Text  # all that a program is told of a faulty call

    @model_validator(mode="after")
    def _has_its_gaps(self) -> Self:
        for name, text in self:
            require_gaps(name, text, ("word", "kg") if name == "unit" else ())
        return self


class First(Section):
    window: Window = 420
    submissions: Submissions = 3
    calls: int = Field(default=24, ge=15, le=100)


class Second(Section):
    window: Window = 240
    submissions: Submissions = 3


class Search(Section):
    """A smaller `limit` lets more crates fill by chance, which hides the planted ones better."""

    window: Window = 240
    submissions: Submissions = 3
    cases: int = Field(default=8, ge=1, le=20)
    crates: int = Field(default=160, ge=20, le=160)  # more would not fit the sandbox's report
    limit: int = Field(default=65_000, ge=10_000, le=1_000_000)
    turns: int = Field(default=2_000_000, ge=100_000, le=10_000_000)  # of a plain loop, each call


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
        return sorted({start + end for start, end in product(self.word_starts, self.word_ends)})

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if len(self.words) < MIN_WORDS:
            raise ValueError(
                f"word_starts and word_ends make {len(self.words)} words: add more to reach "
                f"{MIN_WORDS}"
            )
        for name, text in self.changes.items():
            require_gaps(name, text, ("number", "more") if name == "unit" else ("number",))
        return self


WORDS_EACH = 6  # the functions' prefix, the account, two units and two marks
DEPOTS = 10  # alternately below and above CHANGED_FROM; the first two are the samples
CHANGED_FROM = 50
PARAMS = {"depots": (), "read": ("key", "start"), "explain": ("word",)}
_CAME_IN, _CANCELLED, _WENT_OUT = range(3)


class Row(NamedTuple):
    item: str
    quantity: int
    unit: int  # 0 is the lighter one
    mark: int


class Depot(NamedTuple):
    name: str
    number: int
    item: str  # the one that the second sitting asks about; its rows meet every rule
    rows: tuple[Row, ...]


class Service(Frozen):
    prefix: str
    account: str  # in the letter case that keys need
    joiner: str
    digits: int
    number_first: bool
    first_row: int
    page: int
    units: tuple[str, str]
    weights: tuple[int, int]
    marks: tuple[str, str, str]  # the first is empty
    change: Change
    more: int  # the kg that the heavier unit gains, if that is the change
    depots: tuple[Depot, ...] = ()

    @property
    def functions(self) -> dict[str, str]:
        return {verb: f"{self.prefix}_{verb}" for verb in PARAMS}

    @property
    def listing(self) -> list[str]:
        return [f"{depot.name}{self.joiner}{depot.number}" for depot in self.depots]

    def key(self, depot: Depot, later: bool = False) -> str:
        parts = [self.account, f"{depot.number:0{self.digits}}"]
        is_turned = self.number_first != self._has_changed("key", depot, later)
        return self.joiner.join(reversed(parts) if is_turned else parts)

    def stock(self, depot: Depot, item: str = "", later: bool = False) -> int:
        more = self.more if self._has_changed("unit", depot, later) else 0
        weights = self.weights[0], self.weights[1] + more
        signs = (1, -1, 0) if self._has_changed("marks", depot, later) else (1, 0, -1)
        rows = (row for row in depot.rows if item in ("", row.item))
        return sum(signs[row.mark] * row.quantity * weights[row.unit] for row in rows)

    def tables(self, replies: Replies, later: bool) -> dict[str, Any]:
        """The service in the sandbox's format."""
        pages: list[dict[str, Any]] = []
        for depot in self.depots:
            for offset in range(len(depot.rows) + self.page + 1):
                args = {"key": self.key(depot, later), "start": self.first_row + offset}
                if offset >= len(depot.rows):
                    pages.append(
                        {"args": args, "error": "LookupError", "value": replies.start_late}
                    )
                elif offset % self.page == 0:
                    pages.append({"args": args, "value": self._page(depot, offset)})
        tables: dict[str, dict[str, Any]] = {
            "depots": {"params": [], "rows": [{"args": {}, "value": self.listing}]},
            "read": {"params": ["key", "start"], "rows": pages},
        }
        refusal = {"otherwise": replies.refused}
        return {self.functions[verb]: table | refusal for verb, table in tables.items()}

    def answer(self, call: str, replies: Replies) -> str:
        """What a call in the chat returns or raises, as it is reported after the call."""
        try:
            return f"returned {self._call(call, replies)!r}"
        except (ValueError, LookupError) as error:
            return f"raised {type(error).__name__}: {error}"

    def _call(self, call: str, replies: Replies) -> object:
        verbs = {name: verb for verb, name in self.functions.items()}
        if not (verb := verbs.get(call.partition("(")[0])):
            raise ValueError(replies.no_such_function)
        match verb, arguments(call, PARAMS[verb]):
            case "depots", []:
                return self.listing
            case "read", [str(key), int(start)]:
                return self._read(self._opened(key, replies), start - self.first_row, replies)
            case "explain", [str(word)]:
                return self._explain(word, replies)
        raise ValueError(replies.arguments)

    def _opened(self, key: str, replies: Replies) -> Depot:
        account = re.search(self.account, key, re.IGNORECASE)
        number = re.search(r"[0-9]+", key)
        depot = next((one for one in self.depots if number and one.number == int(number[0])), None)
        faults = {replies.key_account: not account, replies.key_depot: not depot}
        if account and number and depot:
            left, right = sorted((account.span(), number.span()))
            others = key[: left[0]], key[left[1] : right[0]], key[right[1] :]
            faults = {
                replies.key_joiner: others != ("", self.joiner, ""),
                replies.key_order: (left == number.span()) != self.number_first,
                replies.key_case: account[0] != self.account,
                replies.key_short: len(number[0]) < self.digits,
                replies.key_long: len(number[0]) > self.digits,
            }
            if key == self.key(depot):
                return depot
        raise ValueError("; ".join(fault for fault, holds in faults.items() if holds))

    def _read(self, depot: Depot, offset: int, replies: Replies) -> list[dict[str, object]]:
        if offset >= len(depot.rows):
            raise LookupError(replies.start_late)
        if offset < 0 or offset % self.page:
            raise ValueError(replies.start_early if offset < 0 else replies.start_within)
        return self._page(depot, offset)

    def _explain(self, word: str, replies: Replies) -> str:
        meanings = {
            self.marks[_CANCELLED]: replies.cancelled,
            self.marks[_WENT_OUT]: replies.outgoing,
        }
        for unit, kg in zip(self.units, self.weights, strict=True):
            meanings[unit] = fill(replies.unit, {"word": unit, "kg": kg})
        if word not in meanings:
            raise ValueError(replies.no_such_word)
        return meanings[word]

    def _page(self, depot: Depot, offset: int) -> list[dict[str, object]]:
        return [
            {"item": item, "qty": quantity, "unit": self.units[unit], "mark": self.marks[mark]}
            for item, quantity, unit, mark in depot.rows[offset : offset + self.page]
        ]

    def _has_changed(self, rule: Change, depot: Depot, later: bool) -> bool:
        return later and self.change == rule and depot.number >= CHANGED_FROM


def arguments(call: str, params: Sequence[str]) -> list[object] | None:
    """The call's values in the order of `params`. None unless it gives each as a plain value."""
    match parse(call):
        case ast.Module([ast.Expr(ast.Call(_, args, keywords))]):
            named = {keyword.arg: keyword.value for keyword in keywords}
            nodes = [*args, *(named.pop(name) for name in params[len(args) :] if name in named)]
            if not named and len(nodes) == len(params):
                with suppress(ValueError, TypeError):
                    return [ast.literal_eval(node) for node in nodes]
    return None


def deal_service(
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
            Row(item, chance.randint(20, 60), 0, _CAME_IN),
            Row(item, chance.randint(30, 90), 1, _CAME_IN),
            Row(item, chance.randint(2, 9), chance.randint(0, 1), _CANCELLED),
            Row(item, chance.randint(2, 9), chance.randint(0, 1), _WENT_OUT),
        ]
        if len({row.quantity * service.weights[row.unit] for row in rows[2:]}) == 2:
            break
    others = [other for other in goods if other != item]
    rows += (
        Row(chance.choice(others), chance.randint(2, 60), chance.randint(0, 1), mark)
        for mark in chance.choices((_CAME_IN, _CANCELLED), (4, 1), k=size - len(rows))
    )
    return Depot(name, number, item, tuple(chance.sample(rows, size)))
