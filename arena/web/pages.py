"""Templates and static files."""

from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

STYLES = ("base.css", "watch.css")
# Classic scripts that share one scope, in this order, so that an export can hold them inline.
SCRIPTS = (
    "dom.js", "story.js", "conversation.js", "scoreboard.js", "explain.js", "timeline.js",
    "race.js", "result.js", "banner.js", "player.js", "connection.js", "watch.js",
)  # fmt: skip


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(**values)


@cache
def bundle(names: tuple[str, ...]) -> str:
    folder = files("arena.web") / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def environment(*packages: str) -> Environment:
    """For the templates of these packages, and the shared ones."""
    return Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "arena.web")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


_templates = cache(environment)
