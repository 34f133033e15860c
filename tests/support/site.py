"""The site on a free port, in one step."""

from contextlib import asynccontextmanager

from arena.web.site import listening, serving_at


@asynccontextmanager
async def serving(store, sections=(), **address):
    """`address` holds the options of `listening`."""
    with listening(**address) as site:
        async with serving_at(site, store, sections):
            yield site
