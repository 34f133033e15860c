"""Plays the Masters Forge: explores the service, keeps what it learns, and writes the programs.

It works only from the brief and from what the service answers. Each report moves it on one stage:
the key's spelling, where pages begin, the sample ledger, the ledger's words, and then the program.
"""

import ast
import re
from dataclasses import dataclass, field
from string import Template
from typing import Any

from arena.bots.client import Incoming
from arena.bots.skills import Skill

_BRIEF = re.compile(r'Your account is "(\w+)".*?(\w+)_depots\(\).*?\[\'[a-z]+(\W)(\d+)', re.DOTALL)
_READ = re.compile(r"_read\(.(.+)., (\d+)\) (returned|raised) (.*)")
_EXPLAINED = re.compile(r"_explain\('(\w+)'\) returned (.*)")
_SEARCH = re.compile(r"Here is a search problem\..*?(\w+)\(weights, limit\)", re.DOTALL)
_NOTICE = re.compile(r"A notice from the service: in depots numbered (\d+) or higher, (.*)")

_LIBRARY = Template("""\
KILOGRAMS = $kilograms
SIGNS = $signs


def depot_number(name):
    numbers = dict(entry.split("$joiner") for entry in ${prefix}_depots())
    return int(numbers[name])


def ledger(name):
    parts = $parts
$key_change    rows = []
    while True:
        try:
            rows += ${prefix}_read("$joiner".join(parts), $first + len(rows))
        except LookupError:
            return rows
""")
_FIRST = """

def row_count(name):
    return len(ledger(name))


def stock(name):
    return sum(SIGNS[row["mark"]] * row["qty"] * KILOGRAMS[row["unit"]] for row in ledger(name))
"""
_SECOND = Template("""

def stock_of(name, item):
    kilograms, signs = dict(KILOGRAMS), dict(SIGNS)
$change    rows = [row for row in ledger(name) if row["item"] == item]
    return sum(signs[row["mark"]] * row["qty"] * kilograms[row["unit"]] for row in rows)
""")

# A local search: it packs any crate that breaks up at most one other.
_PACKER = Template("""\
import random


def triples(weights, limit):
    present, ordered = set(weights), sorted(weights)
    for place, a in enumerate(ordered):
        for b in ordered[place + 1:]:
            if limit - a - b <= b:
                break
            if limit - a - b in present:
                yield a, b, limit - a - b


def $function(weights, limit):
    options = {weight: [] for weight in weights}
    for crate in triples(weights, limit):
        for weight in crate:
            options[weight].append(crate)
    home, loose, draw = dict.fromkeys(weights), list(weights), random.Random(1).random
    for _ in range(90000):
        if not loose:
            break
        own = options[loose[int(draw() * len(loose))]]
        a, b, c = crate = own[int(draw() * len(own))]
        if (home[a] is None) + (home[b] is None) + (home[c] is None) > 1:
            for weight in home[a] or home[b] or home[c] or ():
                loose.append(weight)
                home[weight] = None
            for weight in crate:
                loose.remove(weight)
                home[weight] = crate
    return list(set(home.values()) - {None})
""")


@dataclass
class ForgeSkill(Skill):
    kept_by = "skills"

    _account: str = ""
    _prefix: str = ""  # of the service's functions
    _joiner: str = ""  # between the account and the depot's number in a key
    _number: str = ""  # of the sample depot
    _key: str = ""  # of the sample ledger, once its spelling is known
    _pages: dict[int, list[dict[str, Any]]] = field(default_factory=dict)  # by their start
    _kilograms: dict[str, int] = field(default_factory=dict)  # by unit
    _signs: dict[str, int] = field(default_factory=lambda: {"": 1})  # by a row's mark

    def reply(self, heard: Incoming) -> str | None:
        text = heard.text
        if not heard.for_me:
            return None
        if brief := _BRIEF.search(text):
            self._account, self._prefix, self._joiner, self._number = brief.groups()
            return self._read([self._account + self._joiner + self._number], [1])
        if "The warehouse service says:" in text:
            return self._explore(text) if self._account else "ANSWER: done"
        if search := _SEARCH.search(text):
            return _fenced(_PACKER.substitute(function=search[1]))
        if "another Python program for the warehouse service" in text:
            lost = "I have nothing from the first sitting on that service.\nANSWER: done"
            return self._second("", "") if self._kilograms else lost
        if notice := _NOTICE.search(text):
            return self._second(f"    if depot_number(name) >= {notice[1]}:\n        ", notice[2])
        if "Your search on the sample case" in text or "Your warehouse program fails" in text:
            return "ANSWER: done"
        return "" if "That ends the warehouse task" in text else None

    def _explore(self, report: str) -> str:
        for key, start, outcome, said in _READ.findall(report):
            if outcome == "returned":
                self._pages[int(start)] = ast.literal_eval(said)
            if outcome == "returned" or "start" in said:
                self._key = key
        for word, meaning in _EXPLAINED.findall(report):
            if kg := re.search(r"(\d+) kg", meaning):
                self._kilograms[word] = int(kg[1])
            else:
                self._signs[word] = 0 if "cancelled" in meaning else -1
        if self._kilograms:
            return _fenced(self._library("") + _FIRST)
        if not self._key:
            order = -1 if "wrong order" in report else 1
            accounts = self._account.upper(), self._account.title()
            parts = ((account, self._number.zfill(n)) for account in accounts for n in (3, 4, 5))
            return self._read([self._joiner.join(pair[::order]) for pair in parts], [1])
        if not self._pages:
            return self._read([self._key], [0])
        if len(self._pages) == 1:
            ((first, page),) = self._pages.items()
            return self._read([self._key], [first + len(page), first + 2 * len(page)])
        rows = [row for page in self._pages.values() for row in page]
        words = sorted({row[name] for row in rows for name in ("unit", "mark")} - {""})
        return "\n".join(f"CALL {self._prefix}_explain({word!r})" for word in words)

    def _read(self, keys: list[str], starts: list[int]) -> str:
        return "\n".join(f"CALL {self._prefix}_read({k!r}, {n})" for k in keys for n in starts)

    def _library(self, key_change: str) -> str:
        parts = (
            f"str(depot_number(name)).zfill({len(part)})" if part.isdecimal() else repr(part)
            for part in self._key.split(self._joiner)
        )
        return _LIBRARY.substitute(
            kilograms=self._kilograms,
            signs=self._signs,
            prefix=self._prefix,
            joiner=self._joiner,
            parts=f"[{', '.join(parts)}]",
            first=min(self._pages),
            key_change=key_change,
        )

    def _second(self, condition: str, notice: str) -> str:
        key_change = change = ""
        if "other order" in notice:
            key_change = f"{condition}parts.reverse()\n"
        elif more := re.search(r"(\d+) kg more", notice):
            change = f"{condition}kilograms[max(kilograms, key=kilograms.get)] += {more[1]}\n"
        elif "swapped" in notice:
            swapped = {word: -1 - sign for word, sign in self._signs.items() if word}
            change = f"{condition}signs.update({swapped})\n"
        return _fenced(self._library(key_change) + _SECOND.substitute(change=change))


def _fenced(code: str) -> str:
    return f"```python\n{code}```"
