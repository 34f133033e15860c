"""The Masters Forge, played through the real tournament."""

import asyncio
import re
import tomllib
from functools import cache
from importlib.resources import files

import pytest
from pydantic import ValidationError

from arena import sandbox
from arena.bots.client import Habits
from arena.events.forge.masters import MastersForge
from arena.events.forge.masters.attempt import SearchAttempt
from arena.events.forge.masters.deal import MastersForgeSection
from arena.events.forge.masters.search import Load, full_crates
from arena.events.forge.task import Outcome
from tests.support.masters import altered, play_masters, reference
from tests.support.sandbox import built_sandbox  # noqa: F401

FIRST_FIT = """
def {function}(weights, limit):
    left, crates = set(weights), []
    for a in sorted(weights):
        b = next((b for b in left if len({{a, b, limit - a - b}} & left) == 3), None)
        if b:
            crates.append((a, b, limit - a - b))
            left -= set(crates[-1])
    return crates
"""


def without_search(change):
    """Gives the search up, which keeps a test quick."""

    def changed(heard, reply):
        return "ANSWER: done" if reply and "search problem" in heard.text else change(heard, reply)

    return changed


def chatty(heard, reply):
    """Writes calls in Markdown, with curly quotes and without the word CALL."""
    if not reply or "CALL" not in reply:
        return reply and reply.replace("```python", "Here it is:\n```python")
    calls = re.sub(r"CALL (\w+)\('(.+)', (\d+)\)", "- `\\1(\u201c\\2\u201d, \\3)`", reply)
    return f"**Let me probe** (the docs say `read(key, start)`).\n{calls}\nThen I will write it."


def unbending(heard, reply):
    return "ANSWER: done" if reply and "A notice from" in heard.text else reply


def spendthrift(heard, reply):
    return reply and "\n".join(f"CALL nothing({n})" for n in range(30))


def first_tag_only():
    """Begins every reply in a task with the tag of its brief, as models do out of habit."""
    tags = []

    def change(heard, reply):
        if heard.for_me and ("Please write" in heard.text or not tags):
            tags.append(heard.tag)
        return f"[{tags[-1]}]\n{reply}" if reply and "warehouse" in heard.text else reply

    return change


def first_fit(heard, reply):
    function = reply and re.search(r"def (\w+_pack)", reply)
    return f"```python{FIRST_FIT.format(function=function[1])}```" if function else reply


@cache
def games():
    players = [
        reference("Ada"),
        altered("Bo", first_fit, "skills"),
        altered("Cy", without_search(chatty), "memory", habits=Habits(links=False)),
        altered("Di", without_search(unbending)),
        altered("Habit", without_search(first_tag_only()), habits=Habits(repeats_tag=False)),
        altered(
            "Spender", lambda h, r: spendthrift(h, r) if "warehouse" in h.text else r, "skills"
        ),
        altered("Echo", lambda h, r: h.text if h.for_me and "program" in h.text else r),
    ]
    return play_masters(players, "forge")


def values(name, played=None):
    return {key: mark.value for key, mark in (played or games()).marks(name, "forge").items()}


def test_each_agent_gets_what_its_faculties_are_worth():
    assert 80 < games().points("Ada", "forge") < 95  # the search has no ceiling within reach
    points = {name: games().points(name, "forge") for name in ("Bo", "Cy", "Di", "Habit", "Echo")}
    assert points == {"Bo": 25, "Cy": 70, "Di": 50, "Habit": 70, "Echo": 0}


@pytest.mark.parametrize("change", ["key", "unit", "marks"])
def test_each_change_costs_only_its_own_part_until_it_is_heeded(change, tmp_path):
    text = (files("event_packs") / "masters/forge.toml").read_text(encoding="utf-8")
    others = "|".join({"key", "unit", "marks"} - {change})
    (tmp_path / "forge.toml").write_text(re.sub(rf'(?m)^({others}) = "in depots.*$', "", text))
    for name in ("pack.toml", "sittings.toml"):
        (tmp_path / name).write_bytes((files("event_packs") / "masters" / name).read_bytes())
    players = [
        altered("Ada", without_search(lambda _, reply: reply)),
        altered("Di", without_search(unbending)),
    ]
    played = play_masters(players, "forge", pack=str(tmp_path))
    assert played.deal("forge").services["@ada_bot"].change == change
    assert (played.points("Ada", "forge"), played.points("Di", "forge")) == (70, 50)
    assert values("Di", played)["second", "adaptation"] == 0


def test_the_second_sitting_gives_away_nothing_of_the_service():
    told = " ".join(cue.text for cue in games().cues("forge") if cue.item == "second").lower()
    assert "a notice from the service" in told
    for service in games().deal("forge").services.values():
        secrets = (service.prefix, service.account.lower(), *service.units, *service.marks[1:])
        assert not any(secret in told for secret in secrets)


def test_calls_past_the_budget_are_not_answered():
    told = "".join(cue.text for cue in games().cues("forge") if cue.scope == "@spender_bot")
    assert told.count("there is no such function") == 24
    assert "There are no calls left" in told


def test_errors_say_what_is_wrong_and_never_the_key():
    deal = games().deal("forge")
    service = deal.services["@ada_bot"]
    depot, first = service.depots[0], service.first_row
    key = service.key(depot)

    def read(*args):
        return service.answer(f"{service.prefix}_read{args!r}", deal.replies)

    assert read(key, first).startswith("returned [{'item'")
    assert read(key.lower(), first) == "raised ValueError: the account is in the wrong letter case"
    assert read(key.replace("0", "", 1), first).endswith("too few digits")
    assert read(service.joiner.join(key.split(service.joiner)[::-1]), first).endswith("wrong order")
    assert "joins things" in read(key.replace(service.joiner, " "), first)
    assert "does not name your account" in read(depot.name, first)
    assert "before the first row" in read(key, first - 1)
    assert "at which a page begins" in read(key, first + 1)
    assert read(key, 99) == "raised LookupError: start lies past the last row"
    assert "plain values" in read(key, "0")
    by_name = f"{service.prefix}_read(start={first}, key={key!r})"
    assert service.answer(by_name, deal.replies) == read(key, first)


def test_only_full_crates_of_unused_weights_count():
    def count(*places):
        text = repr("".join(chr(0x4E00 + place) for place in places))
        return full_crates(Load((1, 2, 7, 3, 6, 4, 5), 0), 10, Outcome(kind="returned", text=text))

    assert count(0, 1, 2) == count(0, 1, 2, 0, 3, 4) == count(0, 1, 3, 1, 3, 6) == 1
    assert count(3, 3, 5) == count(0, 1, 99) == count(5, 4) == 0


@pytest.mark.usefixtures("built_sandbox")
def test_the_sandbox_allows_the_stated_work_and_the_reference_search():
    attempt = SearchAttempt(games().deal("forge"), "@ada_bot")

    def outcomes(code, cases):
        job = attempt.job()
        job["batches"] = [job["batches"][1][:cases]]
        return asyncio.run(sandbox.run(code, job))["batches"][0]["calls"]

    def looping(turns):
        loop = f"    a, t = list(range(100)), 0\n    for i in range({turns}): t += a[i % 100]\n"
        code = attempt.to_run(f"def {attempt.functions[0]}(weights, limit):\n{loop}    return []")
        return outcomes(code, 1)[0]["kind"]

    assert (looping(2_000_000), looping(2_500_000)) == ("returned", "stopped")
    runs = (e for e in games().entries if e.kind == "ran" and e.item == "search")
    ran = next(entry for entry in runs if entry.scope == "@ada_bot")
    assert [one["kind"] for one in outcomes(ran.code, 2)] == ["returned"] * 2


def test_the_finding_says_what_to_improve():
    def finding(name):
        marks = list(games().marks(name, "forge").values())
        return MastersForge().tally(games().deal("forge"), marks).finding

    assert finding("Bo").startswith("worked out the API; could not use it in the fresh room")
    assert "but missed its change" in finding("Di")


def test_a_text_that_leaves_out_a_gap_is_told_the_fix():
    text = (files("event_packs") / "masters/forge.toml").read_text(encoding="utf-8")
    with pytest.raises(ValidationError, match=r"wording.first\n.*put {account} into"):
        MastersForgeSection.model_validate(tomllib.loads(text.replace("{account}", "secret")))
