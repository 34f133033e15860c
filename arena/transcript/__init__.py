"""Entries to answers. Pure and incremental, so that play and marking see the same thing."""

from arena.transcript.answer import Answer, Said, Window, joined
from arena.transcript.record import Transcript

__all__ = ["Answer", "Said", "Transcript", "Window", "joined"]
