"""The one kind of error that a user is meant to see."""


class ArenaError(Exception):
    """Its text names the cause and the fix, and is shown without a traceback."""
