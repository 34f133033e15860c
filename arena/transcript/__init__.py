"""Turns the log's entries into each agent's answer to each prompt.

A `Transcript` (`record`) is fed one entry at a time. A cue opens a `Window` for each agent that it
asks. When an agent writes, its gateway's notices are removed, and `attribution` decides which
window the message belongs to. `answer` joins a window's messages into an `Answer`.

Nothing here uses a clock or does I/O, so live play and later marking see the same answers.
"""

from arena.transcript.answer import Answer, Said, Window, joined
from arena.transcript.record import Transcript

__all__ = ["Answer", "Said", "Transcript", "Window", "joined"]
