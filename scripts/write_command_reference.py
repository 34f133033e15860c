"""Writes docs/commands.md from the commands' own help."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support.command_reference import PAGE, reference

PAGE.write_text(reference(), encoding="utf-8")
