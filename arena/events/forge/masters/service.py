"""The warehouse service: one agent's API, whose rules can only be found out by calling it.

Each depot has a ledger, which is read a page at a time with a key. How the key is spelt, where the
pages begin and what the ledger's words mean are all dealt. An agent learns them from the errors and
explanations that `answer` gives to calls in the chat. Its programs meet the same service through
`tables`, where a faulty call is only refused.

In the second sitting one rule is different in the depots numbered `CHANGED_FROM` or higher.
"""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

from arena.events.interface import Section
from arena.events.shared.sections import PlainText, Text, fill, with_gaps
from arena.log.entries import Frozen
from arena.reading.code import parse

Change = Literal["key", "unit", "marks"]

CHANGED_FROM = 50
PARAMS = {"depots": (), "read": ("key", "start"), "explain": ("word",)}
CAME_IN, CANCELLED, WENT_OUT = range(3)  # the marks that a row can have


class Replies(Section):
    """What the service explains, and the faults that it names."""

    unit: Annotated[Text, with_gaps("word kg")]
    cancelled: PlainText
    outgoing: PlainText
    no_such_word: PlainText
    no_such_function: PlainText
    arguments: PlainText
    key_account: PlainText
    key_depot: PlainText
    key_case: PlainText
    key_order: PlainText
    key_short: PlainText
    key_long: PlainText
    key_joiner: PlainText
    start_early: PlainText
    start_within: PlainText
    start_late: PlainText
    refused: PlainText  # all that a program is told of a faulty call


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
            self.marks[CANCELLED]: replies.cancelled,
            self.marks[WENT_OUT]: replies.outgoing,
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
