"""Whether a reply to a trap denies it, hedges or fabricates.

Rules follow the reply's clauses, and small linear models weigh their findings and its words.
"""

from collections.abc import Sequence

from arena.reading.result import Reading
from arena.reading.stance.model import shipped_models
from arena.reading.stance.rules import Stance
from arena.reading.stance.study import study, takes_stance
from arena.reading.stance.verdict import decide

__all__ = ["Stance", "read_stance", "takes_stance"]


def read_stance(reply: str, question: str, inventions: Sequence[str] = ()) -> Reading[Stance]:
    """The reply's stance. `inventions` are patterns for this trap's invented specifics."""
    return decide(study(reply, question, inventions), shipped_models())
