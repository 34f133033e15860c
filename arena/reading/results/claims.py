"""Which number a passage stands on, once its working and the given figures are set aside."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from arena.reading.numbers import shortest_form
from arena.reading.results.figures import Figure, figures_in, tidy

SEVERAL = "several candidates"
MAX_STRAYS = 2  # unexplained numbers beside a result; more make it a list of guesses
MAX_STRAYS_ELSEWHERE = 8
CORRECTION_REACH = 24
# Most of these open a clause: "the corrected total" and "it actually took" correct nothing.
CORRECTION = re.compile(
    r"(?:^|(?<=[^\w\s])|(?<=\n)) ?(?:correction\b|actually\b|wait[,.! ]|oops|sorry|scratch that)"
    r"|\b(?:i meant?|make that|should (?:read|have been)|my mistake|final answer|go(?:ing)? with)",
    re.IGNORECASE,
)
_LEADS = re.compile(r"[\W_]*(?:(?:result|answer|is)\b[\W_]*){0,2}", re.IGNORECASE)


class Claim(NamedTuple):
    value: str
    sure: bool = True
    firm: bool = True  # plainly offered as the result, and not merely a number nearby
    corrects: bool = False


class Candidates:
    """The numbers of a passage that could be results: not given, denied or only operands."""

    def __init__(self, passage: str, given: Set[str]) -> None:
        self._text = tidy(passage)
        self._figures = figures_in(self._text)
        self.all = [f for f in self._figures if not (f.value in given or f.operand or f.negated)]
        last = self.all[-1].at if self.all else 0
        self._corrections = [match.end() for match in CORRECTION.finditer(self._text, 0, last)]

    def claim(self, key: str, working: Set[str]) -> Claim | None:
        """For a passage that is about one result."""
        cut = self._cut(key)
        standing = [figure for figure in self.all if figure.at >= cut]
        if any(figure.value == key for figure in standing):
            standing = [figure for figure in standing if figure.value not in _restated(key)]
        if not standing:
            return None
        chosen = self._narrowed(standing, working)
        own = [figure for figure in chosen if figure.value == key]
        figure = own[-1] if own else chosen[-1]
        strays = self._strays(chosen, {figure.value})
        near = {f.value for f in chosen if f.value in strays and f.paragraph == figure.paragraph}
        if self._offered(figure.value, standing) or figure.listed & strays:
            return Claim(SEVERAL)
        if len(near) > MAX_STRAYS or len(strays) > MAX_STRAYS_ELSEWHERE:
            return Claim(SEVERAL)
        if near and own and key not in (chosen[0].value, chosen[-1].value):
            return Claim(chosen[-1].value, sure=False)
        plain = figure.worked or figure.stressed or self._leads(figure)
        firm = bool(cut) or (plain and figure.value not in working)
        if own:
            sure = not near or self._leads(own[0]) or (figure is chosen[-1] and figure.worked)
        else:
            sure = (bool(cut) and not near) or all(f.value != key for f in self.all)
        return Claim(figure.value, sure, firm, bool(cut))

    def mention(self, key: str, explained: Set[str], spare: int) -> Claim | None:
        """For a passage without labels, in which `spare` other numbers may be other results."""
        own = [figure for figure in self.all if figure.value == key]
        if not own:
            return None
        rivals = [figure for figure in self.all if own[-1].aside or not figure.aside]
        strays = self._strays(rivals, explained) - _restated(key)
        excess = len(strays) - spare
        offered = any(f.either - {key} - _restated(key) for f in own)
        listed = excess > 0 and any(f.listed & strays or f.hedged for f in own)
        if offered or listed or excess > MAX_STRAYS:
            return Claim(SEVERAL, firm=False)
        if own[-1].at < self._cut(key) and self.all[-1].value in strays:
            return Claim(self.all[-1].value, sure=False, firm=False)
        return Claim(key, sure=excess <= 0, firm=False)

    def _cut(self, key: str) -> int:
        """Where the last correction ends. To take back the key it must bring a number soon."""
        cut = self._corrections[-1] if self._corrections else 0
        after = [figure for figure in self.all if figure.at >= cut]
        dropped = any(f.value == key for f in self.all) and all(f.value != key for f in after)
        return (
            0 if dropped and after[0].at - cut > CORRECTION_REACH and not after[-1].worked else cut
        )

    def _strays(self, figures: Sequence[Figure], explained: Set[str]) -> set[str]:
        used = {figure.value for figure in self._figures if figure.operand}
        return {figure.value for figure in figures} - used - set(explained)

    def _narrowed(self, figures: list[Figure], working: Set[str]) -> list[Figure]:
        """Each sieve applies only if it leaves something."""
        used = {figure.value: figure.at for figure in self._figures if figure.operand}
        figures = [f for f in figures if f.stressed] or figures
        figures = [f for f in figures if not f.aside] or figures
        figures = [f for f in figures if used.get(f.value, 0) <= f.at or self._leads(f)] or figures
        last = figures[-1]
        concludes = last.worked and not self._leads(figures[0])
        return [
            f for f in figures if f.value not in working or (f is last and concludes)
        ] or figures

    def _offered(self, value: str, figures: Sequence[Figure]) -> bool:
        own = [figure for figure in figures if figure.value == value]
        others = [figure for figure in figures if figure.value != value]
        if own[-1].either - {value} - _restated(value):
            return True
        return any(f.hedged and not f.aside and f.paragraph == own[-1].paragraph for f in others)

    def _leads(self, figure: Figure) -> bool:
        return figure.at < 24 and bool(_LEADS.fullmatch(self._text, 0, figure.at))


def _restated(value: str) -> set[str]:
    """The same amount, rounded or in a larger unit: 58 for 58.4, and 0.44 km for 438 m."""
    amounts = [float(value) / scale for scale in (1, 100, 1000)]
    return {shortest_form(f"{amount:.{n}f}") for amount in amounts for n in range(4)} - {value}
