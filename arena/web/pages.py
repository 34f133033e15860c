"""Templates and static files. Exports use them too, so nothing here imports the web server."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from arena.events.registry import EVENTS
from arena.scoring.season import words

# Each of these static files is made of several, joined in this order. The scripts are classic ones
# that share one scope, so that an export can hold them inline.
_BUNDLES = {
    "judge.css": ("base.css", "judge.css"),
    "judge.js": ("dom.js", "judge.js"),
    "watch.css": ("base.css", "watch.css"),
    "watch.js": (
        "dom.js", "story.js", "conversation.js", "scoreboard.js", "explain.js", "timeline.js",
        "race.js", "result.js", "banner.js", "player.js", "connection.js", "watch.js",
    ),
}  # fmt: skip
_TEMPLATES = Environment(
    loader=PackageLoader("arena.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(EVENTS=EVENTS, words=words)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**values)


@cache
def static(name: str) -> str:
    folder = files("arena.web") / "static"
    return "\n".join((folder / part).read_text("utf-8") for part in _BUNDLES.get(name, [name]))
