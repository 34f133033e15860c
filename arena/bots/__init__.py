"""Competitors that come with the arena. They see chat text only, never a key."""
