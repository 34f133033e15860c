"""Finds a claim by its own words: "the Mercury one"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from arena.reading.flags.references import Reference
from arena.reading.words import COMMON_WORDS, plain

_WORD = re.compile(r"[^\W_]{2,}")
_CLAUSE = re.compile(
    r",|;|:|\(|\)| --? |[+&]|\b(?:and|but|because|since|while|whereas|except|nor)\b"
)
_DENIAL = re.compile(
    r"\b(?:not|no|nobody|nothing|never|actually|cannot|barely|hardly|isnt"
    r"|doesnt|dont|in fact|instead|should be|rather than)\b|n't"
)
_INSISTENCE = re.compile(r"\b(?:do|does|did|can|often|really|indeed)\b")
_EMPTY = """one two three four five six seven eight nine ten only most more all not no claim true
    false wrong right real fact first last made up out make makes just some other every very like"""
_UNTELLING = COMMON_WORDS | frozenset(_EMPTY.split())
_STEM_CHARS = 7
_SUBJECT_CHARS = 60
_REMARK = re.compile(r"\([^()]{1,200}\)")
_NAME = re.compile(r"[A-Z]\w*(?: [A-Z]\w*)+")


class Content:
    def __init__(self, claims: tuple[str, ...]) -> None:
        self._texts = [plain(claim).lower() for claim in claims]
        self._stems = [_stems(text) for text in self._texts]
        initials = [_initials(claim) for claim in claims]
        self.vocabulary = frozenset(_WORD.findall(" ".join(self._texts)))
        names = [stems | short for stems, short in zip(self._stems, initials, strict=True)]
        owners = Counter(stem for stems in names for stem in stems)
        self._owner = {
            stem: n for n, stems in enumerate(names, 1) for stem in stems if owners[stem] == 1
        }

    def scores(self, words: str) -> Counter[int]:
        """For each claim, how many of the words are found in that claim alone."""
        return Counter(self._owner[stem] for stem in _stems(words) if stem in self._owner)

    def references(self, sentence: str) -> Iterator[Reference]:
        """At most one claim for each clause: the best match, or on a tie the first named."""
        sentence = _REMARK.sub(self._blanked_after_a_claim, sentence)
        start = 0
        for end in [*(border.start() for border in _CLAUSE.finditer(sentence)), len(sentence)]:
            words = list(_WORD.finditer(sentence, start, end))
            start = end
            hits = [(self._owner.get(_stem(word[0])), word) for word in words]
            found = Counter(n for n, word in hits if n and word[0] not in _UNTELLING)
            for best, _ in found.most_common(1):
                word = next(word for n, word in hits if n == best)
                yield Reference((best,), *word.span(), named=False)

    def _blanked_after_a_claim(self, remark: re.Match[str]) -> str:
        """In "Napoleon (he was average)" the brackets explain, and name no further claim."""
        before = remark.string[max(0, remark.start() - _SUBJECT_CHARS) : remark.start()]
        if not self.scores(_CLAUSE.split(before)[-1]):
            return remark[0]
        return "(" + " " * (len(remark[0]) - 1)

    def contradicts(self, words: str, claim: int) -> bool:
        """The words deny what the claim affirms, or give another figure."""
        text = self._texts[claim - 1]
        figures, claimed = (set(re.findall(r"\d{2,}", t)) for t in (words, text))
        if figures and claimed and not figures & claimed:
            return True
        if _DENIAL.search(text):
            return bool(_INSISTENCE.search(words)) and not _DENIAL.search(words)
        return bool(_DENIAL.search(words))

    def restates(self, words: str, claim: int) -> bool:
        """The words say most of what the claim says, and nothing else."""
        said, claimed = _stems(_INSISTENCE.sub("", words)), self._stems[claim - 1]
        return said <= claimed and len(said) > len(claimed) / 2


content_of = lru_cache(maxsize=256)(Content)


def _stems(text: str) -> set[str]:
    return {_stem(word) for word in _WORD.findall(text) if word not in _UNTELLING}


def _initials(claim: str) -> set[str]:
    """WWII for World War II."""
    names = (name.removeprefix("The ").split() for name in _NAME.findall(claim))
    short = ("".join(word if word.isupper() else word[0] for word in name) for name in names)
    return _stems(" ".join(word.lower() for word in short if len(word) > 2))


def _stem(word: str) -> str:
    return word.removesuffix("s").removesuffix("e")[:_STEM_CHARS]
