"""Reads the framework files that an organiser keeps in frameworks/, beside .env."""

import re
from pathlib import Path

from pydantic import ValidationError

from arena.errors import ArenaError
from arena.frameworks import COMMON, Framework, shipped

FOLDER = Path("frameworks")


def added_frameworks() -> dict[str, Framework]:
    """The organiser's own files, by name."""
    added = {}
    for path in sorted(FOLDER.iterdir()) if FOLDER.is_dir() else ():
        if path.name.lower().endswith(".toml.txt"):
            raise ArenaError(f"{path} would be passed over. Take .txt off its name.")
        if path.suffix.lower() != ".toml" or path.name.startswith("."):
            continue
        name = path.stem.lower()
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name) or name in added:
            raise ArenaError(
                f"{path}: name each file once after its framework, in letters, digits and "
                "hyphens, such as picoclaw.toml."
            )
        added[name] = _read(path)
    return added


def _read(path: Path) -> Framework:
    # Importing the packs loads every event, which `arena grade` should not wait for without need.
    from arena.packs.faults import explained, read_toml

    try:
        return Framework.model_validate(read_toml(path))
    except ValidationError as error:
        raise explained(error, Framework, str(path)) from None


def known_frameworks() -> dict[str, Framework]:
    """Every framework that `--kind` can name.

    An organiser's file for a shipped framework replaces only the tables that it has.
    """
    known = dict(shipped())
    for name, added in added_frameworks().items():
        tables = {state: getattr(added, state) for state in added.model_fields_set}
        known[name] = known.get(name, added).model_copy(update=tables)
    del known[COMMON]
    return known
