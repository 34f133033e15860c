"""The `arena` command.

`app` lists the commands and imports only the module of the one that is run. They read `settings`,
share the options and the event loop of `context`, and print through `console`. `wiring` puts the
chat, the sandbox and the web pages together for those that play.
"""

from arena.cli.app import main

__all__ = ["main"]
