"""The [output] table of a framework's file: what its gateway posts beside an agent's words."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from arena.frameworks.templates import Line, Piece

MAX_TEMPLATES = 500  # in one list

Lines = Annotated[tuple[Line, ...], Field(max_length=MAX_TEMPLATES)]
Pieces = Annotated[tuple[Piece, ...], Field(max_length=MAX_TEMPLATES)]
Pairs = Annotated[tuple[tuple[Piece, Piece], ...], Field(max_length=MAX_TEMPLATES)]


class Output(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    notices: Lines = ()  # whole lines
    long_notices: Lines = ()  # first lines of notices that run to the end of their message
    tool_progress: Lines = ()  # whole lines, each with the code block that follows it, if any
    provider_errors: Lines = ()  # whole lines which say that the model could not be reached
    reasoning_headings: Lines = ()  # whole lines above a model's thinking
    silence_tokens: Lines = ()  # whole lines by which a model chooses not to speak
    prefixes: Pieces = ()  # these stand before the agent's first word
    hidden: Pairs = ()  # an opening and a closing mark around what was not meant for the chat
    wrappers: Pairs = ()  # an opening and a closing mark around the agent's own words
