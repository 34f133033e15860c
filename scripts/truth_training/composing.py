"""Labelled replies, and longer ones composed from them and from data/truth_remarks.toml."""

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.reading.truth.belief import Truth
from arena.reading.truth.premises import given_belief

_REMARKS: dict[str, list[str]] = tomllib.loads(
    (Path(__file__).parents[1] / "data" / "truth_remarks.toml").read_text("utf-8")
)
_STATEMENTS = ["{} → {}", "(--> {} {})", "<{} --> {}>"]
_UNRELATED = [("sparrow", "singer"), ("plato", "greek"), ("gold", "shiny")]
_SENTENCE_END = re.compile(r"(?<=[.!?]) |\n")
_CHATTER = re.compile(r"[A-Z][A-Za-z ,;']{30,}[.!?]")
_KINDS = {
    "kept": 12,
    "plain": 2,
    "claims": 5,
    "worked": 5,
    "refusals": 3,
    "corrections": 2,
    "retractions": 1,
}


class Example(NamedTuple):
    reply: str
    premises: Sequence[str]
    ask: str
    label: Truth | None


def labelled(file: Path) -> list[Example]:
    return [
        Example(reply, question["premises"], question["ask"], Truth(*label) if label else None)
        for question in tomllib.loads(file.read_text("utf-8"))["question"]
        for label, reply in question["replies"]
    ]


def composed(examples: Sequence[Example], count: int) -> Iterator[Example]:
    chance = random.Random(0)
    claiming = [example for example in examples if example.label]
    closing = [tail for example in claiming for tail in _closing_paragraphs(example)]
    sentences = (part for example in claiming for part in _SENTENCE_END.split(example.reply))
    chatter = [sentence for sentence in sentences if _CHATTER.fullmatch(sentence)]
    for kind in chance.choices(list(_KINDS), list(_KINDS.values()), k=count):
        base = chance.choice(claiming)
        parts, label = [base.reply], base.label
        if kind == "plain":
            label = _other_truth(base, chance)
            is_revision = len({given_belief(premise).statement for premise in base.premises}) == 1
            if is_revision and chance.random() < 0.5:
                kind, label = "keeping", given_belief(chance.choice(base.premises)).truth
            parts = [_filled(chance.choice(_REMARKS[kind]), base, label, chance)]
        elif kind != "kept":
            label = None if kind in ("refusals", "retractions") else _other_truth(base, chance)
            banks = ["frequency", "confidence"] if kind == "worked" else [kind]
            added = [_filled(chance.choice(_REMARKS[bank]), base, label, chance) for bank in banks]
            parts = [*parts, *added] if kind in ("corrections", "retractions") else added
        for _ in range(chance.randint(1, 3) if kind == "kept" else chance.randint(0, 2)):
            side = chance.choice(["before", "filler"] + ["after", "after"] * bool(label))
            remark = _filled(chance.choice(_REMARKS[side]), base, label, chance)
            is_first = side == "before" or (side == "filler" and chance.random() < 0.5)
            parts.insert(0 if is_first else len(parts), remark)
        if label and closing and chance.random() < 0.2:
            parts.append(chance.choice(closing))
        for sentence in chance.choices(chatter, k=chance.choice([0, 0, 1, 3])) if chatter else ():
            parts.insert(chance.choice([0, len(parts)]), sentence)
        yield base._replace(reply=chance.choice(["\n", "\n\n"]).join(parts), label=label)


def _closing_paragraphs(example: Example) -> list[str]:
    """What a reply says after it last names its confidence is a remark that suits any reply."""
    _, found, rest = example.reply.rpartition(str(example.label and example.label.c))
    return rest.split("\n\n")[1:] if found else []


def _other_truth(base: Example, chance: random.Random) -> Truth:
    """Rival values often share their frequency, with each other or with a premise."""
    copied = given_belief(chance.choice(base.premises)).truth
    shared = [truth.f for truth in (base.label, copied) if truth]
    f = chance.choice([*shared, chance.randint(20, 100) / 100, chance.randint(20, 100) / 100])
    return Truth(round(f, 4), round(chance.uniform(0.1, 0.95), chance.choice([2, 3])))


def _filled(template: str, base: Example, label: Truth | None, chance: random.Random) -> str:
    value, statement = chance.choice(_REMARKS["notations"]), chance.choice(_STATEMENTS)
    asked = given_belief(base.ask).statement
    terms = (asked.subject, asked.predicate) if asked else _UNRELATED[0]
    given = [truth for premise in base.premises if (truth := given_belief(premise).truth)]
    truths = {
        "V": label,
        "v": _other_truth(base, chance),
        "w": _other_truth(base, chance),
        "P": given[0],
        "Q": given[-1],
    }
    fields: dict[str, object] = {
        **{name: value.format(truth.f, truth.c) for name, truth in truths.items() if truth},
        **{name: _other_truth(base, chance).c for name in "xy"},
        **({"f": label.f, "c": label.c} if label else {}),
        "a": chance.choice(given).f,
        "b": chance.choice(given).c,
        "ask": statement.format(*terms),
        "rev": statement.format(*terms[::-1]),
        "else": statement.format(*chance.choice(_UNRELATED)),
    }
    return re.sub(r"\{(\w+)\}", lambda name: str(fields[name[1]]), template)
