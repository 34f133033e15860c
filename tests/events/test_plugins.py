"""Installs the example of docs/writing-an-event.md as a distribution of its own, and uses it."""

import os
import re
import subprocess
import sys
import tomllib

import pytest

from arena import plugin
from arena.events.registry import short_title
from tests.support.command_line import ROOT, Outcome

PAGE = (ROOT / "docs" / "writing-an-event.md").read_text("utf-8")
FILES = dict(re.findall(r"^`([\w.]+)` [^|]*?\n\n```\w+\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
EXAMPLE = FILES["backwards.py"]
PROJECT = tomllib.loads(FILES["pyproject.toml"])["project"]
# Plays twice into one database. Bob's replies have no answer line, so the judges get them.
PLAY = """
from arena.plugin import simulate
from test_backwards import speller

agents = {"Ada": speller, "Bob": lambda text: "Is it this?"}
for seed in (1, 2):
    print(simulate("words.toml", agents, seed, database="arena.db")["unscored"])
"""


def install(folder, source=EXAMPLE, package=PROJECT["name"], points=None):
    """Leave what pip leaves in site-packages: the module, and its metadata beside it."""
    points = points or PROJECT["entry-points"]["arena.events"]
    metadata = folder / "site" / f"{package.replace('-', '_')}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    lines = (f"{name} = {target}" for name, target in points.items())
    (metadata / "entry_points.txt").write_text("\n".join(("[arena.events]", *lines)))
    (folder / "site" / "backwards.py").write_text(source)
    for name in ("words.toml", "test_backwards.py"):
        (folder / name).write_text(FILES[name])


def python(folder, *arguments, site="site"):
    environment = {name: v for name, v in os.environ.items() if not name.startswith("ARENA_")}
    environment["PYTHONPATH"] = os.pathsep.join((str(ROOT), str(folder / site)))
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return Outcome(done.returncode, done.stdout, done.stderr)


def arena(folder, *arguments, **options):
    return python(folder, "-m", "arena", *arguments, **options)


def test_the_page_has_a_short_example_and_lists_every_public_name():
    assert len(EXAMPLE.splitlines()) < 80
    cells = re.findall(r"^\| (`.*?`) \|", PAGE, re.MULTILINE)
    assert sorted(re.findall(r"\w+", " ".join(cells))) == sorted(plugin.__all__)


def test_the_examples_own_test_passes(tmp_path):
    install(tmp_path)
    # The event is imported first, as its author's tests may do.
    code = "import backwards, test_backwards as t; t.test_only_right_spellings_earn_points()"
    ran = python(tmp_path, "-c", code)
    assert ran.status == 0, ran.err


def test_an_installed_event_appears_everywhere_and_is_missed_when_it_is_gone(tmp_path):
    install(tmp_path)
    ran = python(tmp_path, "-c", PLAY)
    assert ran.status == 0, ran.err
    standings = arena(tmp_path, "score", "--json").json["standings"]
    assert [(one["name"], one["events"]["backwards"]["points"]) for one in standings] == [
        ("Ada", 100),
        ("Bob", 0),
    ]
    assert "Backwards" in arena(tmp_path, "report").out
    assert arena(tmp_path, "export", "--out", "page.html").status == 0
    assert "Backwards" in (tmp_path / "page.html").read_text("utf-8")
    assert arena(tmp_path, "judge", "--sheets", "sheets").status == 0
    cards = next((tmp_path / "sheets").glob("*1*.csv")).read_text("utf-8")
    assert cards.count("Spelt backwards.") == 3
    assert arena(tmp_path, "score", site="none").refused("'backwards'", "Install the package")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('agent, f"word/{n}"', 'agent, f"words/{n}"', "gave no marks"),
        ("value=1 if", "value=5 if", "gave 5 for word/1 .spelling., which is more"),
        ('["spelling"]', '["spelt"]', "the part 'spelling'. Add it"),
        ('ask(f"word/{n + 1}"', 'ask("word/1"', r"line \d+, called from backwards.py, line \d+"),
    ],
)
def test_a_simulation_points_to_an_authors_slip(tmp_path, old, new, words):
    install(tmp_path, EXAMPLE.replace(old, new))
    ran = python(tmp_path, "-c", PLAY)
    assert re.search(words, ran.out + ran.err)


def test_a_name_of_two_words_is_shown_as_two_words():
    assert short_title("corner_shop") == "Corner Shop"


def test_it_joins_a_shipped_pack_with_one_sitting_and_is_refused_by_one_with_two(tmp_path):
    install(tmp_path)
    for base in ("ranked", "masters"):
        (tmp_path / f"my_{base}.toml").write_text(f'extends = "{base}"\n{FILES["words.toml"]}')
    titles = re.findall(r"✓ (.*):", arena(tmp_path, "pack", "check", "my_ranked").out)
    assert (len(titles), titles[0], titles[-1]) == (7, "The Syllogism Sprint", "Backwards")
    assert arena(tmp_path, "pack", "check", "my_masters").refused("backwards", "two sittings")
    assert arena(tmp_path, "pack", "check", "my_ranked", site="none").refused("install the package")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("from pydantic", "from no_such_module", "no_such_module"),
        ("def tally", "def talley", "tally"),
        ('name = "backwards"', 'name = "forwards"', "'forwards'"),
        ("title =", "heading =", "`title`"),
    ],
)
def test_a_broken_event_is_refused_with_the_reason(tmp_path, old, new, words):
    install(tmp_path, EXAMPLE.replace(old, new))
    assert arena(tmp_path, "pack", "check", "words.toml").refused("claw-backwards", words)


def test_two_events_of_one_name_are_both_refused_and_the_others_still_work(tmp_path):
    install(tmp_path)
    install(
        tmp_path, package="claw-other", points={"mosaic": "backwards:Backwards", "name": "no:X"}
    )
    assert arena(tmp_path, "pack", "check", "ranked").refused("claw-games and claw-other", "mosaic")
    assert "is sound" in arena(tmp_path, "pack", "check", "words.toml").out
