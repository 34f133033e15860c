"""The parts of the site that only `arena serve` has, because they change things.

`frame` admits the organiser to the console. `joining` has the form for entering a bot, and the page
of each bot's owner. Each of the other modules is one tab of the console.
"""

from aiohttp import web

from arena.organiser.judges import Judges
from arena.organiser.service import Service
from arena.web.console.agents import add_agents
from arena.web.console.calendar import add_calendar
from arena.web.console.frame import Console
from arena.web.console.joining import Joining
from arena.web.console.judging import add_judging
from arena.web.console.play import add_play
from arena.web.console.results import add_results
from arena.web.forms import own_origin_only
from arena.web.frame import STORE, Section
from arena.web.judging import add_judges_pages
from arena.web.site import Site

_TABS = (add_play, add_calendar, add_agents, add_results)


def serve_sections(service: Service, site: Site) -> list[Section]:
    def add_console(app: web.Application) -> None:
        app.middlewares.append(own_origin_only(site.root))
        console = Console(app, service, site)
        console.add_link_replacement()
        for add_tab in _TABS:
            add_tab(console)
        judges = Judges(app[STORE])
        add_judging(console, judges)
        add_judges_pages(app, judges)

    return [add_console, Joining(service).add_to]
