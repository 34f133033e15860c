"""Tells an agent's own words from what its gateway adds."""

from collections.abc import Iterable

from arena.frameworks import shipped
from arena.frameworks.output import Output
from arena.frameworks.templates import comparable, whole_lines
from arena.reading.result import MAX_REPLY_CHARS
from arena.reading.words import excerpt


class Sieve:
    """Knows the output of the shipped frameworks, and of any that an organiser has added."""

    def __init__(self, added: Iterable[Output] = ()) -> None:
        outputs = [*(framework.output for framework in shipped().values()), *added]
        self._errors = whole_lines(line for one in outputs for line in one.provider_errors)

    def provider_error(self, text: str) -> str:
        """The line in which a message says that the model's provider failed, or nothing."""
        lines = text[:MAX_REPLY_CHARS].split("\n")
        return next((excerpt(line) for line in lines if self._errors.match(comparable(line))), "")
