"""The `arena` command.

`app` lists the commands, and imports only the module of the one that is run. The commands read
`settings`, and share the options and the event loop of `context`. They print lines through
`printing`, results through `tables`, and play as it happens through `live`. `wiring` puts the chat,
the sandbox and the web pages together for those that play.
"""

from arena.cli.app import main

__all__ = ["main"]
