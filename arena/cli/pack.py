"""`arena pack new`, `check` and `show`."""

import json
import shutil
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.printing import out, print_line
from arena.errors import ArenaError
from arena.events.interface import Timing
from arena.events.registry import EVENTS, event_and_deal
from arena.files import write_file
from arena.log.entries import Agent
from arena.organiser.announcements import minutes
from arena.packs import BUILT_IN, deal_pack, load_pack, locate

pack = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="PACK", help="classic, ranked, masters, or a path.")]
_TRIAL_SEEDS = 10
_AGENTS = [Agent(handle=f"@{n.lower()}_bot", name=n, room="main") for n in ("A", "B", "C", "D")]
_HEADER = """\
# Each other file in this folder is one event. Delete those that you do not want.
name = {name}
description = ""
own_questions = {own}  # whether each agent is dealt questions of its own
exhibition = {exhibition}  # whether results are marked as no real contest
"""


@pack.command()
def new(
    folder: Annotated[Path, typer.Argument(help="Where to put it.")],
    source: Annotated[str, typer.Option("--from", help="classic, ranked or masters.")] = "classic",
) -> None:
    """Start a pack of your own, as a copy of a shipped one that you can edit."""
    if source.lower() not in BUILT_IN:
        raise ArenaError(
            "--from takes classic, ranked or masters. To copy another pack, copy its files."
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ArenaError(f"{folder} exists already. Choose a new name.")
    header = load_pack(source).header
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)  # it will hold keys, and agents may run on this machine
        for file in locate(source).glob("*.toml"):
            shutil.copyfile(file, folder / file.name)
    except OSError as error:
        raise ArenaError(f"Cannot write {folder}: {error.strerror}. Choose another.") from None
    text = _HEADER.format(
        name=json.dumps(folder.resolve().stem[:40], ensure_ascii=False),
        own=json.dumps(header.own_questions),
        exhibition=json.dumps(header.exhibition),
    )
    write_file(folder / "pack.toml", text.encode())
    print_line(f"Wrote {folder}. Edit its files, then run `arena pack check {folder}`.")


@pack.command()
def check(name: Name) -> None:
    """Check a pack, and deal it from a few seeds to be sure that it plays."""
    loaded = load_pack(name)
    deals = [
        deal_pack(loaded, seed, _AGENTS, list(loaded.sections)) for seed in range(_TRIAL_SEEDS)
    ]
    for event, deal in (event_and_deal(deals[0].deal, one) for one in loaded.sections):
        print_line(
            f"✓ {event.title}: at most {minutes(event.length(deal, Timing()))} for one quick agent"
        )
    for warning in deals[0].warnings:
        print_line(f"! {warning}")
    print_line(f"The pack {loaded.header.name} is sound. Its hash is {loaded.digest}.")


@pack.command()
def show(
    name: Name,
    seed: Annotated[int, typer.Option(min=0, help="The deal to show.")] = 1,
    events: Annotated[str, typer.Option(help="Only these, as a,b.", show_default=False)] = "",
) -> None:
    """Show what one agent would be asked, with the keys."""
    loaded = load_pack(name)
    chosen = events.lower().replace(",", " ").split() or list(loaded.sections)
    dealt = deal_pack(loaded, seed, _AGENTS[:1], chosen)
    for event, deal in (event_and_deal(dealt.deal, one) for one in EVENTS if one in chosen):
        out.rule(event.title)
        for paragraph in event.describe(deal, _AGENTS[0].handle):
            print_line(paragraph + "\n")
