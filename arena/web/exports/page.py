"""The results, charts and replay in one page that needs no server."""

import base64
import hashlib
from collections.abc import Sequence

from pydantic_core import to_json

from arena.events.registry import EVENTS
from arena.log.entries import Entry
from arena.scoring import Scoresheet, results_of
from arena.web.pages import SCRIPTS, STYLES, bundle, render
from arena.web.views import FullView


def as_html(number: int, entries: Sequence[Entry], home: str = "") -> bytes:
    """`home` is where the masthead links to, if the page is part of a site."""
    sheet = Scoresheet(entries)
    view = FullView(number, sheet.opened)
    rows = [row for entry in entries for row in view.rows(entry)] + view.caught_up()
    style, script = bundle(STYLES), bundle(SCRIPTS)
    return render(
        "export.html",
        results=results_of(number, sheet),
        titles={name: event.title for name, event in EVENTS.items()},
        policy=(
            f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
        home=home,
        style=style,
        script=script,
        rows=to_json(rows).decode().replace("<", "\\u003c"),  # so no text can end its element
    ).encode()


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
