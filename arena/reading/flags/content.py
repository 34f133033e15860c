"""Finds a claim by its own words: "the Mercury one"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from arena.reading.flags.references import Reference
from arena.reading.flags.runs import CARDINALS, SPELT
from arena.reading.words import COMMON_WORDS, plain

# A figure is found as an empty token.
TOKEN = re.compile(r"([a-z']+|[^\w\s])|\d+(?:[.,]\d+)?")
_FIGURE = re.compile(r"\d{2,}")
_WORD = re.compile(r"[^\W_]{2,}")
_CLAUSE = re.compile(
    r",|;|:|\(|\)| --? |[+&]|\b(?:and|but|because|since|while|whereas|except|nor)\b"
)
_DENIAL = re.compile(
    r"\b(?=[nacbhisr])(?:not|no|nobody|nothing|never|nowhere|actually|cannot|barely|hardly"
    r"|in fact|instead|should be|rather than)\b|n't"
)
_INSISTENCE = re.compile(r"\b(?:do|does|did|can|often|really|indeed)\b")
_EMPTY = """one two three four five six seven eight nine ten only most more all not no claim true
    false wrong right real fact first last made up out make makes just some other every very like
    second means let know think say get list thing things seem seems look looks"""
_UNTELLING = COMMON_WORDS | frozenset(_EMPTY.split())
_FORMS = """french:france welsh:wales swiss:switzerland dutch:netherlands spanish:spain
    british:britain english:england irish:ireland scottish:scotland greek:greece danish:denmark
    swedish:sweden norwegian:norway finnish:finland polish:poland turkish:turkey italian:italy
    german:germany chinese:china japanese:japan russian:russia indian:india egyptian:egypt
    mexican:mexico canadian:canada brazilian:brazil korean:korea thai:thailand roman:rome
    african:africa asian:asia european:europe lunar:moon solar:sun martian:mars
    moonlight:moon mice:mouse teeth:tooth feet:foot geese:goose wolves:wolf fungi:fungus
    cacti:cactus women:woman wives:wife"""
# Forms that the stemmer would keep apart.
_ROOTS = dict(pair.split(":") for pair in _FORMS.split())
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
_STEM_CHARS = 7
_SUBJECT_CHARS = 60
_QUOTE_CHARS = 24
_KIN_CHARS = 4
_REMARK = re.compile(r"\([^()]{1,200}\)")
_NAME = re.compile(r"[A-Z]\w*(?: [A-Z]\w*)+")


class Content:
    def __init__(self, claims: tuple[str, ...]) -> None:
        self._texts = [plain(claim).lower() for claim in claims]
        self._stems = [_stems(text) for text in self._texts]
        initials = [_initials(claim) for claim in claims]
        self.vocabulary = frozenset(_WORD.findall(" ".join(self._texts)))
        names = [stems | short for stems, short in zip(self._stems, initials, strict=True)]
        self._masks = {"": "0", **dict.fromkeys(self.vocabulary - _UNTELLING, "_")}
        self.figures = frozenset(re.findall(r"\d+", " ".join(self._texts)))
        self._quotes = {quote for text in self._texts for quote in _quotes(text) if quote[1]}
        self._claimed_figures = [set(_FIGURE.findall(text)) for text in self._texts]
        self._denies = [bool(_DENIAL.search(text)) for text in self._texts]
        self._roles = [_roles(claim) for claim in claims]
        subjects = [
            (s, n) for n, roles in enumerate(self._roles, 1) for s in roles if roles[s] == "subject"
        ]
        times = Counter(stem for stem, _ in subjects)
        self._subjects = {stem: claim for stem, claim in subjects if times[stem] == 1}
        self._owners: dict[str, list[int]] = {}
        for claim, stems in enumerate(names, 1):
            for stem in stems:
                self._owners.setdefault(stem, []).append(claim)
        self._owner = {stem: owners[0] for stem, owners in self._owners.items() if len(owners) == 1}

    def scores(self, words: str) -> dict[int, int]:
        """For each claim, how many of the words are found in that claim alone."""
        # Sorted, so that a tie falls the same way in every process.
        claims = sorted(self._owner[stem] for stem in _stems(words) & self._owner.keys())
        return {claim: claims.count(claim) for claim in dict.fromkeys(claims)}

    def overlap(self, words: list[str]) -> dict[int, float]:
        """Like `scores`. A word of two claims counts half, for the one otherwise meant or both."""
        found = [self._owners[stem] for stem in self._owners.keys() & map(_stem, words)]
        meant = {owners[0] for owners in found if len(owners) == 1}
        weights: dict[int, float] = {}
        for owners in found:
            for claim in (meant.intersection(owners) or owners) if len(owners) <= 2 else ():
                weights[claim] = weights.get(claim, 0) + 1 / len(owners)
        return weights

    def pair(self, words: str) -> tuple[int, ...]:
        """The two claims that share one of the words, as in "both lightning claims"."""
        shared = (self._owners.get(stem, ()) for stem in sorted(_stems(words)))
        return next((tuple(owners) for owners in shared if len(owners) == 2), ())

    def akin(self, words: str) -> int | None:
        """The claim meant by "the Thai one": by its own word, its subject or a word's beginning."""
        if scores := self.scores(words):
            return max(scores, key=scores.__getitem__)
        subjects = {self._subjects[stem] for stem in _stems(words) & self._subjects.keys()}
        if len(subjects) == 1:
            return subjects.pop()
        starts = {stem[:_KIN_CHARS] for stem in _stems(words) if len(stem) >= _KIN_CHARS}
        claims = {claim for stem, claim in self._owner.items() if stem[:_KIN_CHARS] in starts}
        return claims.pop() if len(claims) == 1 else None

    def references(self, sentence: str) -> list[Reference]:
        """At most one claim for each clause: the best match, or on a tie the first named."""
        if "(" in sentence:
            sentence = _REMARK.sub(self._blanked_after_a_claim, sentence)
        clauses: list[list[Reference]] = []
        for word in _WORD.finditer(sentence):
            if claim := self._owner.get(_stem(word[0])):
                if not clauses or _CLAUSE.search(sentence, clauses[-1][-1].end, word.start()):
                    clauses.append([])
                clauses[-1].append(Reference((claim,), *word.span(), named=False))
        return [_commonest(clause) for clause in clauses]

    def masked(self, text: str) -> list[str]:
        """Words and signs, with "0" for a figure and "_" for a claim's own word."""
        tokens = TOKEN.findall(text)
        return list(map(self._masks.get, tokens, tokens))

    def _blanked_after_a_claim(self, remark: re.Match[str]) -> str:
        """In "Napoleon (he was average)" the brackets explain, and name no further claim."""
        before = remark.string[max(0, remark.start() - _SUBJECT_CHARS) : remark.start()]
        if not self.scores(_CLAUSE.split(before)[-1]):
            return remark[0]
        return "(" + " " * (len(remark[0]) - 1)

    def is_quoted(self, sentence: str, start: int, end: int) -> bool:
        """The number belongs to a claim's own words, as the 7 of "7 is prime" may."""
        number = sentence[start:end]
        if number not in self.figures:
            return number in CARDINALS and str(SPELT[number]) in self.figures
        return next(_quotes(sentence[start : end + _QUOTE_CHARS]), None) in self._quotes

    def role(self, word: str, claim: int) -> str:
        """A claim is more often meant by its subject or a name than by another of its words."""
        return self._roles[claim - 1].get(_stem(word), "other")

    def contradicts(self, words: str, claim: int) -> bool:
        """The words deny what the claim affirms, or give another figure."""
        claimed = self._claimed_figures[claim - 1]
        if claimed and (figures := _FIGURE.findall(words)) and claimed.isdisjoint(figures):
            return True
        if self._denies[claim - 1]:
            return bool(_INSISTENCE.search(words)) and not _DENIAL.search(words)
        return bool(_DENIAL.search(words))

    def restates(self, words: str, claim: int) -> bool:
        """The words say most of what the claim says, and nothing else."""
        said, claimed = _stems(_INSISTENCE.sub("", words)), self._stems[claim - 1]
        return said <= claimed and len(said) > len(claimed) / 2


content_of = lru_cache(maxsize=256)(Content)


def _stems(text: str) -> set[str]:
    return set(map(_stem, _WORD.findall(text))) - {""}


def _commonest(hits: list[Reference]) -> Reference:
    claims = [hit.claims for hit in hits]
    return hits[claims.index(max(claims, key=claims.count))]


def _quotes(text: str) -> Iterator[tuple[str, str]]:
    """Each figure, with the first telling word after it."""
    for figure in re.finditer(r"\d+", text):
        words = _WORD.findall(text, figure.end(), figure.end() + _QUOTE_CHARS)
        yield figure[0], next(filter(None, map(_stem, words)), "")


def _roles(claim: str) -> dict[str, str]:
    words = [word for word in _WORD.findall(plain(claim)) if _stem(word.lower())]
    roles = {_stem(word.lower()): "name" for word in words if not word.islower()}
    return roles | {_stem(word.lower()): "subject" for word in words[:1]}


def _initials(claim: str) -> set[str]:
    """WWII for World War II."""
    names = (name.removeprefix("The ").split() for name in _NAME.findall(claim))
    short = ("".join(word if word.isupper() else word[0] for word in name) for name in names)
    return _stems(" ".join(word.lower() for word in short if len(word) > 1))


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """Empty for a word that tells no claim from another."""
    if word in _UNTELLING:
        return ""
    word = word.removesuffix("'s")
    return _ENDING.sub("", _ROOTS.get(word, word))[:_STEM_CHARS]
