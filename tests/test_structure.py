"""Rules about the source that `lint-imports` cannot state."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

from adapters.platforms import PLATFORMS

ROOT = Path(__file__).resolve().parents[1]
SOURCES = [path for top in ("arena", "adapters") for path in sorted((ROOT / top).rglob("*.*"))]
# "Silent" is an ordinary word too, so it counts only as a title, a module or a quoted key.
EVENT_NAME = re.compile(
    r"""(?i:syllogism|mirage|marathon|mosaic|(?<![a-z])forge(?![a-z])|silent game)"""
    r"""|\bSilent\b|events\.silent|["']silent["']"""
)


def test_no_event_is_named_outside_its_own_package_and_the_house_bots():
    found = set()
    for path in SOURCES:
        place = path.relative_to(ROOT).as_posix()
        if path.suffix in (".py", ".js", ".css", ".html") and not place.startswith("arena/bots/"):
            for name in EVENT_NAME.findall(path.read_text("utf-8")):
                event = name.lower().removeprefix("events.").strip("\"'").split()[0]
                if not place.startswith(f"arena/events/{event}"):
                    found.add((place, name))
    # The stance reader knows "syllogism" as an English word, and the roll call stores the warning
    # "silent" for an agent that never answered.
    innocent = {
        ("arena/reading/", "syllogism"),
        ("arena/events/roll_call", '"silent"'),
        ("arena/organiser/", '"silent"'),
    }
    assert {
        (place, name)
        for place, name in found
        if not any(place.startswith(start) and name == word for start, word in innocent)
    } == set()


def test_no_code_outside_the_adapters_names_a_platform():
    """Comments and docstrings may, since they have to say why."""
    found = set()
    for path in sorted((ROOT / "arena").rglob("*.py")):
        tree = ast.parse(path.read_text("utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = ""
        code = ast.unparse(tree).lower()
        found |= {(path.name, name) for name in PLATFORMS if name in code}
    assert found == set()


def test_no_modules_import_each_other_in_a_circle():
    """Imports within functions count too."""
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCES
        if path.suffix == ".py"
    }
    imports = {module: set() for module in modules}
    for module, path in modules.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imports[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                imports[module] |= {name if name in modules else node.module for name in names}
    assert "arena.cli.app" in imports["arena.cli"]
    TopologicalSorter(imports).prepare()  # raises CycleError, which lists the circle
