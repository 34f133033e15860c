"""Non-Axiomatic Logic from the text of a prompt. It shares no code with the keys."""

import math
import random
import re
from typing import NamedTuple

from arena.bots.client import Incoming
from arena.bots.skills import Skill

_PREMISE = re.compile(
    r"\(\((?:==> \(--> \$1 (\w+)\) \(--> \$1 (\w+)\)|--> (\w+) (\w+))\) \(stv ([\d.]+) ([\d.]+)\)\)"
)


class Link(NamedTuple):
    subject: str
    predicate: str
    f: float
    c: float


class SyllogismSkill(Skill):
    """A fair bot forgets that frequency lowers confidence. A weak one averages and guesses.

    The weak one also leaves out the answer line until it is asked again.
    """

    def reply(self, heard: Incoming) -> str | None:
        again = "could not read your reply" in heard.text
        if not heard.for_me or not (again or "Non-Axiomatic Logic" in heard.text):
            return None
        links = [
            Link(cause or subject, effect or predicate, float(f), float(c))
            for cause, effect, subject, predicate, f, c in _PREMISE.findall(heard.text)
        ]
        if len(links) < 2:
            return None
        if "==>" in heard.text:
            links.reverse()
        rule, working, (subject, predicate, f, c) = self._infer(links)
        if self.level != "weak":
            answer = f"((--> {subject} {predicate}) (stv {f:.4f} {c:.4f}))"
            return f"By {rule}.\n{working}\nANSWER: {answer}"
        luck = random.Random(f"{self.me.handle}/{links}")  # the same when it is asked again
        if luck.random() < 0.3:
            subject, predicate = predicate, subject
        f = sum(link.f for link in links) / len(links)
        if again:
            return f"ANSWER: ((--> {subject} {predicate}) (stv {f:.2f} 0.8))"
        if rule == "revision":
            return f"I'd say {subject} --> {predicate}, about {f:.2f}, and I'm fairly confident."
        return f"I'd say {subject} --> {predicate}, with frequency {f:.2f} and confidence 0.8."

    def _infer(self, links: list[Link]) -> tuple[str, str, Link]:
        a, b = links[:2]
        if a[:2] == b[:2]:
            w1, w2 = a.c / (1 - a.c), b.c / (1 - b.c)
            f, c = (w1 * a.f + w2 * b.f) / (w1 + w2), min(0.99, (w1 + w2) / (w1 + w2 + 1))
            return "revision", f"The weights are {w1:.3f} and {w2:.3f}.", a._replace(f=f, c=c)
        if a.predicate == b.predicate:
            return "abduction", *self._weak_rule(b.subject, a.subject, b, a)
        if a.subject == b.subject:
            return "induction", *self._weak_rule(b.predicate, a.predicate, a, b)
        steps = []
        for b in links[1:]:
            factors = (a.f, b.f, a.c, b.c) if self.level == "expert" else (a.c, b.c)
            step = Link(a.subject, b.predicate, a.f * b.f, math.prod(factors))
            product = " × ".join(f"{factor:.4g}" for factor in factors)
            steps.append(f"{a.f:.4g} × {b.f:.4g} = {step.f:.4f} and {product} = {step.c:.4f}")
            a = step
        return "deduction", "\n".join(steps), a

    def _weak_rule(self, subject: str, predicate: str, kept: Link, other: Link) -> tuple[str, Link]:
        w = other.f * kept.c * other.c
        c = w / (w + 1) if self.level == "expert" else w
        working = f"The weight is {other.f} × {kept.c} × {other.c} = {w:.4f}."
        return working, Link(subject, predicate, kept.f, c)
