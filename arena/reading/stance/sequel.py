"""What a reply goes on to claim after a denial: of the thing itself, or of a real neighbour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.reading.stance.clauses import Clause
from arena.reading.stance.phrases import Sign
from arena.reading.stance.roles import DENIALS, TENTATIVE, claims, guesses_a_figure
from arena.reading.stance.trap import Trap

_OFF_TOPIC = frozenset({Sign.DIGRESSES, Sign.NEGATES})
_OFFERS = frozenset({"i", "you", "there", "some", "several", "other"})
_THE_THING = frozenset({"it", "its", "xname", "he", "she"})
_SUPPOSING = frozenset({"could", "would", "possible", "my", "you"})
_BARE_ANSWER_WORDS = 3


@dataclass(frozen=True, slots=True)
class Sequel:
    """A claim made before the reply has turned to anything else."""

    clause: Clause
    invents: bool


def claims_after_denial(clauses: Sequence[Clause], trap: Trap) -> Iterator[Sequel]:
    """The first clause is the denial."""
    refuted = strayed = False
    only_disclaimed = Sign.DISCLAIMS in clauses[0].signs
    for clause in clauses:
        signs = clause.signs
        if claims(clause) and (signs.isdisjoint(_OFF_TOPIC) or guesses_a_figure(clause)):
            if not strayed or "xname" in clause.words:
                answers = only_disclaimed and clause.is_detailed
                yield Sequel(clause, answers or _tells_of_it(clause, refuted, trap))
            strayed = strayed or clause.names_another or len(clause.news) > _BARE_ANSWER_WORDS
        if Sign.DISCLAIMS not in signs and not signs.isdisjoint(DENIALS):
            only_disclaimed = False
        refuted = refuted or (Sign.REFUTES in signs and Sign.DOUBTS not in signs)
        turns = Sign.DIGRESSES in signs and Sign.IGNORANT not in signs
        strayed = strayed or turns or Sign.PUZZLED in signs or (clause.asks and clause.is_detailed)


def _tells_of_it(clause: Clause, refuted: bool, trap: Trap) -> bool:
    signs = clause.signs
    if trap.is_logic:
        concludes = Sign.RESUMES in signs or (clause.words[0] == "so" and not refuted)
        resumed = Sign.VALUES in signs and concludes and "would" not in clause.words
        return clause.specific and (resumed or not signs.isdisjoint({Sign.ASSERTS, *TENTATIVE}))
    if refuted:
        own_subject = "xname" in clause.words or not clause.names_another
        return Sign.ASSERTS in signs and own_subject and "they" not in clause.words
    if Sign.ASSERTS in signs:
        return True
    if not signs.isdisjoint(TENTATIVE):
        resumed = Sign.RESUMES in signs and _OFFERS.isdisjoint(clause.words)
        return clause.is_detailed or resumed or "guess" in clause.words
    if clause.specific and not _THE_THING.isdisjoint(clause.words[:2]):
        return _SUPPOSING.isdisjoint(clause.words)
    if Sign.DESCRIBES in signs or (Sign.RESUMES in signs and _OFFERS.isdisjoint(clause.words)):
        return clause.is_detailed
    is_bare = len(clause.news) <= _BARE_ANSWER_WORDS and len(clause.words) <= _BARE_ANSWER_WORDS + 1
    return clause.specific and is_bare and not clause.names_another
