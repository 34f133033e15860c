"""Installs the example of docs/writing-an-event.md as a distribution of its own, and uses it.

Events are discovered when `arena` is first imported, so every installation needs a new process. In
the test's own process the example is not installed.
"""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

from arena import plugin
from arena.events.registry import short_title
from tests.support.command_line import ROOT, Outcome, call, environment

PAGE = (ROOT / "docs" / "writing-an-event.md").read_text("utf-8")
FILES = dict(re.findall(r"^`([\w.]+)` [^|]*?\n\n```\w+\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
EXAMPLE = FILES["backwards.py"]
PROJECT = tomllib.loads(FILES["pyproject.toml"])["project"]
# Plays each pack twice into one database. Bob's replies have no answer line, so judges get them.
PLAY = """
import io, json, sys, traceback, warnings
from arena.plugin import simulate
from test_backwards import speller

warnings.simplefilter("error", UserWarning)
agents = {"Ada": speller, "Bob": lambda text: "Is it this?"}
for pack in sys.argv[1:]:
    sys.stderr = io.StringIO()
    try:
        told = [simulate(pack, agents, seed, "arena.db")["unscored"] for seed in (1, 2)]
    except Exception:
        told = traceback.format_exc()
    print(json.dumps([sys.stderr.getvalue(), told]))
"""
COMMANDS = """
import contextlib, io, json, sys
from arena.cli import main

for command in sys.argv[1:]:
    sys.argv[1:], status = command.split(), 0
    with contextlib.redirect_stdout(io.StringIO()) as out:
        with contextlib.redirect_stderr(io.StringIO()) as err:
            try:
                main()
            except SystemExit as end:
                status = end.code or 0
    print(json.dumps([status, out.getvalue(), err.getvalue()]))
"""


def install(folder, source=EXAMPLE, package=PROJECT["name"], points=None):
    """Leave what pip leaves in site-packages: the module, and its metadata beside it."""
    points = points or PROJECT["entry-points"]["arena.events"]
    metadata = folder / "site" / f"{package.replace('-', '_')}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    lines = (f"{name} = {target}" for name, target in points.items())
    (metadata / "entry_points.txt").write_text("\n".join(("[arena.events]", *lines)))
    (folder / "site" / f"{package.removeprefix('claw-')}.py").write_text(source)
    for name in ("words.toml", "test_backwards.py"):
        (folder / name).write_text(FILES[name])


def install_variants(folder, changes):
    """Install a copy of the example for each change, as backwards0 and so on. Returns its packs."""
    for n, (old, new, _) in enumerate(changes):
        name = f"backwards{n}"
        source = EXAMPLE.replace(old, new).replace('"backwards"', f'"{name}"')
        install(folder, source, f"claw-{name}", {name: f"{name}:Backwards"})
        (folder / f"{name}.toml").write_text(FILES["words.toml"].replace("backwards", name))
    return [f"backwards{n}.toml" for n in range(len(changes))]


def python(folder, *arguments):
    env = environment(PYTHONPATH=os.pathsep.join((str(ROOT), str(folder / "site"))))
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def arena(folder, *commands):
    return [Outcome(*one) for one in python(folder, "-c", COMMANDS, *commands)]


def test_the_page_has_a_short_example_and_lists_every_public_name():
    assert len(EXAMPLE.splitlines()) < 80
    cells = re.findall(r"^\| (`.*?`) \|", PAGE, re.MULTILINE)
    assert sorted(re.findall(r"\w+", " ".join(cells))) == sorted(plugin.__all__)


def test_the_examples_own_test_passes(tmp_path):
    install(tmp_path)
    # The event is imported first, as its author's tests may do.
    code = "import backwards, test_backwards as t; t.test_only_right_spellings_earn_points()"
    assert python(tmp_path, "-c", code) == []


def test_an_installed_event_appears_everywhere_and_is_missed_when_it_is_gone(tmp_path):
    install(tmp_path)
    assert python(tmp_path, "-c", PLAY, "words.toml") == [["", [[], []]]]
    score, report, export, judge = arena(
        tmp_path, "score --json", "report", "export --out page.html", "judge --sheets sheets"
    )
    standings = score.json["standings"]
    assert [(one["name"], one["events"]["backwards"]["points"]) for one in standings] == [
        ("Ada", 100),
        ("Bob", 0),
    ]
    assert "Backwards" in report.out
    assert export.status == 0
    assert "Backwards" in (tmp_path / "page.html").read_text("utf-8")
    assert judge.status == 0
    cards = next((tmp_path / "sheets").glob("*1*.csv")).read_text("utf-8")
    assert cards.count("A (1 point): Spelt backwards.") == 3
    assert call(tmp_path, "score").refused("'backwards'", "Install the package")


def test_a_simulation_points_to_an_authors_slip(tmp_path):
    slips = [
        ('agent, f"word/{n}"', 'agent, f"words/{n}"', "gave no marks"),
        ('agent, f"word/{n}"', 'agent, f"word/{n % 3}"', "Warning: .* does not mark word/3"),
        ("evidence=answer.evidence,", "", "Warning: .* no reply for word/1 .spelling."),
        ('["spelling"], deal.rounds', '["spelling"], 1', "Warning: .* Raise the `worth`"),
        ("enumerate(deal.words[agent], 1)", "2 * [*enumerate('abc', 1)]", "2 marks for word/1"),
        ("reason=f", "reasons=f", r"reason\n  Field required(?s:.*)ValidationError in"),
        ("value=1 if", "value=5 if", "of 5 for word/1 .spelling., which is more"),
        ('["spelling"]', '["spelt"]', "the part 'spelling'. Add it"),
        (
            'ask(f"word/{n + 1}"',
            'ask("word/1"',
            r"backwards\d.py, line \d+ .*'word/1' is taken",
        ),
        ("Level(value=1,", "Level(value=2,", "level of 2 for word/1 .spelling., which is more"),
    ]
    told = python(tmp_path, "-c", PLAY, *install_variants(tmp_path, slips))
    for (_, _, words), (printed, outcome) in zip(slips, told, strict=True):
        assert re.search(words, f"{printed}{outcome}")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("pack", ["classic", "masters"])
def test_the_shipped_events_have_no_slip(pack):
    """A step of the classic Marathon is worth 40/7, and its top level is stored as 5.7143."""
    results = plugin.simulate(pack, {"Ada": lambda text: "ANSWER: 1"})
    assert "marathon" in results["standings"][0]["events"]


def test_a_name_of_two_words_is_shown_as_two_words():
    assert short_title("corner_shop") == "Corner Shop"


def test_it_joins_a_shipped_pack_with_one_sitting_and_is_refused_by_one_with_two(tmp_path):
    install(tmp_path)
    for base in ("ranked", "masters"):
        (tmp_path / f"my_{base}.toml").write_text(f'extends = "{base}"\n{FILES["words.toml"]}')
    ranked, masters = arena(tmp_path, "pack check my_ranked", "pack check my_masters")
    titles = re.findall(r"✓ (.*):", ranked.out)
    assert (len(titles), titles[0], titles[-1]) == (7, "The Syllogism Sprint", "Backwards")
    assert masters.refused("backwards", "two sittings")
    assert call(tmp_path, "pack", "check", "my_ranked").refused("install the package")


def test_a_broken_event_is_refused_with_the_reason(tmp_path):
    faults = [
        ("from pydantic", "from no_such_module", "no_such_module"),
        ("def tally", "def talley", "tally"),
        ('name = "backwards"', 'name = "forwards"', "'forwards'"),
        ("title =", "heading =", "`title`"),
    ]
    checks = arena(tmp_path, *(f"pack check {one}" for one in install_variants(tmp_path, faults)))
    for n, ((_, _, words), check) in enumerate(zip(faults, checks, strict=True)):
        assert check.refused(f"claw-backwards{n}", words)


def test_two_events_of_one_name_are_both_refused_and_the_others_still_work(tmp_path):
    install(tmp_path)
    install(
        tmp_path, package="claw-other", points={"mosaic": "backwards:Backwards", "name": "no:X"}
    )
    ranked, words = arena(tmp_path, "pack check ranked", "pack check words.toml")
    assert ranked.refused("claw-games and claw-other", "mosaic")
    assert "is sound" in words.out


def test_a_deal_that_its_model_refuses_is_not_quoted_and_only_a_validator_blames_the_pack(tmp_path):
    """The error can be posted in the room, in answer to /start."""
    deal = "class BackwardsDeal(Frozen):"
    with_validator = f"""from pydantic import model_validator
{deal}
    @model_validator(mode="after")
    def check(self):
        raise ValueError("give longer words")
"""
    faults = [
        (", window=section.window)", ")", r"fault in its code: .* backwards0.py, line \d+\."),
        (deal, with_validator, r"backwards1.toml.*: give longer words$"),
    ]
    checks = arena(tmp_path, *(f"pack check {one}" for one in install_variants(tmp_path, faults)))
    for (_, _, words), check in zip(faults, checks, strict=True):
        assert re.search(words, check.err)
        assert "'rounds': 3" not in check.err
