"""The [output] table of a framework's file: what its gateway posts beside an agent's words."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from arena.frameworks.templates import Line, Piece, Token

_LIMITED = Field(max_length=500)
Lines = Annotated[tuple[Line, ...], _LIMITED]
Marks = Annotated[tuple[tuple[Piece, Piece], ...], _LIMITED]  # each an opening and a closing mark


class Output(BaseModel):
    """docs/frameworks.md explains each key, with an example."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    notices: Lines = ()
    long_notices: Lines = ()  # first lines of notices that run to the end of their message
    notice_blocks: Annotated[tuple[tuple[Line, Line], ...], _LIMITED] = ()  # first and last lines
    tool_progress: Lines = ()  # a code block right below such a line belongs to it
    provider_errors: Lines = ()
    status_labels: Lines = ()  # notices that an agent might also write as its whole reply
    reasoning_headings: Lines = ()
    silence_tokens: Annotated[tuple[Token, ...], _LIMITED] = ()
    prefixes: Annotated[tuple[Piece, ...], _LIMITED] = ()
    reasoning: Marks = ()  # a closing mark alone ends reasoning that began with the message
    hidden: Marks = ()
    wrappers: Marks = ()  # only what stands between these is the agent's reply
