"""Trains the ranker: `python -m arena.reading.truth.training`."""
