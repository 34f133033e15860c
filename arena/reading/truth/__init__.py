"""The statements and truth values that a reply concludes."""

from arena.reading.truth.belief import Belief, Statement, Truth
from arena.reading.truth.reader import read_beliefs, read_truth

__all__ = ["Belief", "Statement", "Truth", "read_beliefs", "read_truth"]
