"""Adds up the longest that a script can take, for the length that the referee announces.

A prompt costs more than its window. It waits for its turn to be posted, the referee may stretch it
for a slow agent, and a miss may bring a check on whether the agent has gone deaf.
"""

from dataclasses import dataclass

from arena.events.script import MIN_GAP, PROBE_WINDOW

LONGEST_RUN = 60.0  # the sandbox's limit for one submission


@dataclass(frozen=True, slots=True)
class Timing:
    """The defaults describe one quick agent in a room of its own."""

    crowd: int = 1  # agents in the fullest room
    latency: float = 0.0  # of the slowest agent
    shortest_window: float = 0.0

    def say(self, messages: float = 1) -> float:
        """Each message may have to be sent to every agent in turn."""
        return messages * self.crowd * MIN_GAP

    def paced(self, window: float) -> float:
        """A prompt that never closes early, and so is never stretched."""
        return self.say() + window

    def ask(self, *windows: float, tagged: bool = True) -> float:
        """Prompts that close early on an answer."""
        checks = [PROBE_WINDOW] * len(windows) if tagged else []
        return sum(self.paced(max(one, self.shortest_window)) for one in (*windows, *checks))

    def attempt(self, seconds: float, prompts: int, runs: int) -> float:
        """Prompts that share one allowance. Only the last can be stretched past it, or missed."""
        return seconds + self.say(prompts) + self.ask(0) + runs * LONGEST_RUN
