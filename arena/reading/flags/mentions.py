"""Ties each verdict to the claims that it is about, a sentence at a time."""

import re
from operator import attrgetter

from arena.reading.flags.calls import FALSE, TRUE, Call, Verdict
from arena.reading.flags.links import (
    ADJOINING,
    ANOTHER_CLAIM,
    DIRECT,
    ELIDED,
    EXCEPT,
    INTRODUCES,
    LIKEWISE,
    NEW_CLAUSE,
    NEW_SUBJECT,
    OTHERS,
    SET_ASIDE,
    TURN,
    UNLIKE,
    as_heard,
    has_a_verb_of_its_own,
)
from arena.reading.flags.passage import Mention
from arena.reading.flags.references import Reference

_ASIDE = re.compile(r"\([^()]*\)")
_EXPLANATION = re.compile(r"[:(]|--? |\b(?:because|since)\b")
_DIRECT_CHARS = 120
_REMARK_CHARS = 10
_LIST_GAP_WORDS = 4
_START = attrgetter("start")
_PREPOSITIONS = ("on", "to", "with", "in", "about", "for")


class Sentence:
    """A verdict goes back to the claims just named, or forward when it introduces a list."""

    def __init__(
        self, text: str, topic: list[Mention], heading: Call | None, in_item: bool
    ) -> None:
        self.mentions: list[Mention] = []
        self.topic = topic
        self._text = text
        self._heading = heading
        self._in_item = in_item
        self._forward: Verdict | None = None
        self._waiting: list[Mention] = []
        self._excepted: list[Mention] = []
        self._general: Call | None = None
        self._position = 0

    def read(self, references: list[Reference], verdicts: list[Verdict]) -> None:
        earlier = self.topic[-1] if self.topic else None
        others = [
            Reference((), *m.span(), named=not m["rest"]) for m in OTHERS.finditer(self._text)
        ]
        tokens: list[Reference | Verdict] = [*references, *others, *verdicts]
        if not tokens:
            return
        tokens.sort(key=_START)
        for i, token in enumerate(tokens):
            following = tokens[i + 1] if i + 1 < len(tokens) else None
            if isinstance(token, Reference):
                self._name(token)
            elif isinstance(following, Reference) and self._introduces(token, following):
                self._forward, self._waiting = token, []
            else:
                self._judge(token)
            self._position = max(self._position, token.end)
        if self._excepted:
            self._apply_exception(verdicts)
        judged = [mention.call is not None for mention in self.mentions]
        if not all(judged) and (earlier or any(judged) or "but not " in self._text):
            self._apply_likewise(earlier)
        if self._waiting:
            self.topic = self._waiting[-1:]
        self._drop_figures()

    def _name(self, reference: Reference) -> None:
        mention = Mention(reference.claims, reference.start, reference.end, reference.named)
        mention.loose = reference.loose
        gap = self._text[self._position : reference.start]
        continues = bool(self._excepted) and self._waiting[-1:] == self._excepted[-1:]
        if not reference.claims:
            mention.is_rest, self._waiting = not reference.named, []
            if self._forward and (self._forward.end < self._position or gap == " and "):
                self._forward = None
        elif continues or self._is_exception(gap) or SET_ASIDE.match(self._text, reference.end):
            self._excepted.append(mention)
        elif self._waiting and not self._waiting[-1].claims:
            self._waiting = []
        elif self._starts_a_clause(reference, gap):
            self._forward, self._waiting = None, []
        inherited = self._forward.call if self._forward else None
        if inherited is None and reference.claims:
            inherited = self._heading
        if inherited is not None and self._excepted[-1:] != [mention]:
            mention.call, mention.listed = inherited, True
            mention.distant = len(_ASIDE.sub("", gap).split()) > _LIST_GAP_WORDS
        self.mentions.append(mention)
        self._waiting.append(mention)

    def _starts_a_clause(self, reference: Reference, gap: str) -> bool:
        if self._forward and self._waiting and has_a_verb_of_its_own(reference, gap):
            return True
        return bool(self.mentions and NEW_CLAUSE.search(_ASIDE.sub("", gap)))

    def _is_exception(self, gap: str) -> bool:
        if len(gap) > 3 and EXCEPT.search(gap[-60:]):
            return True
        after_all = bool(self.mentions) and not self.mentions[-1].claims
        return after_all and re.search(r"\bbut(?: for)?(?: the)? $", gap) is not None

    def _introduces(self, verdict: Verdict, following: Reference) -> bool:
        gap = self._text[verdict.end : following.start]
        link = INTRODUCES.fullmatch(gap) if len(gap) < 80 else None
        if not self.mentions:
            is_label = verdict.start == 0 and gap.endswith(": ")
            is_free = not self.topic or is_label or gap.startswith(" that ")
            is_far = following.named and bool(following.claims) and is_free
            return bool(link) or (is_far and not re.search(r",|\bbut\b", gap))
        if link is None:
            return False
        if not following.claims:
            return bool(self._forward and link["colon"]) or gap.strip() in _PREPOSITIONS
        if verdict.is_verb and gap == " the ":
            return True
        if not self._waiting or verdict.is_verb:
            return following.named and (bool(gap.strip()) or verdict.is_verb or bool(self._forward))
        if self._forward:
            return following.named
        before = self._text[self._position : verdict.start]
        if following.named and gap.strip() and NEW_SUBJECT.search(before[-30:]):
            return True
        return following.named and link["colon"] == ":" and not re.search("[a-z:]", before)

    def _judge(self, verdict: Verdict) -> None:
        lead = self._text[max(self._position, verdict.start - 100) : verdict.start]
        whole = [mention for mention in self._waiting if not mention.claims]
        if self._excepted and self._waiting and not re.search(r"\b(?:which|both)\b|\(|--", lead):
            is_direct = self._is_direct(self._waiting[-1], lead)  # "all but 1 are false"
            for mention in whole:
                mention.judge(verdict, overrules=False, direct=is_direct)
            self._general, self._waiting = verdict.call, []
        elif self._waiting:
            waiting = self._waiting[-1:] if self._forward else self._waiting
            waiting = [m for m in waiting if m.claims or not self._excepted]
            for mention in waiting:
                self._judge_listed(mention, verdict, lead)
            self.topic, self._waiting = waiting, []
        elif self.topic:
            if not (self.mentions or self._in_item) and ANOTHER_CLAIM.search(lead):
                return
            turns = bool(TURN.search(lead)) and verdict.end - verdict.start > len("yes")
            heard = as_heard(verdict, lead)
            if heard is not verdict and not (self.mentions or self._in_item or turns):
                return  # "3 and 7. I hope that is right."
            # A sentence that is only a verdict outweighs a word met in the explanation.
            is_ruling = not verdict.faint and len(self._text) <= verdict.end - verdict.start + 1
            for mention in self.topic:
                if turns or not mention.listed:
                    mention.judge(heard, turns or (is_ruling and mention.distant), is_ruling)

    def _judge_listed(self, mention: Mention, verdict: Verdict, lead: str) -> None:
        """A claim in a list of false ones stays false, whatever its explanation says."""
        if not mention.listed:
            mention.judge(as_heard(verdict, lead), False, self._is_direct(mention, lead))
        elif TURN.search(lead) or (
            not verdict.faint and DIRECT.fullmatch(lead) and "(" not in lead
        ):
            mention.listed = mention.call == verdict.call
            mention.judge(verdict, overrules=True)

    def _is_direct(self, mention: Mention, lead: str) -> bool:
        """Nothing but linking words stands between the claims and their verdict."""
        between = self._text[mention.end : self._position] + lead
        return len(between) < _DIRECT_CHARS and bool(ADJOINING.fullmatch(_ASIDE.sub("", between)))

    def _apply_exception(self, verdicts: list[Verdict]) -> None:
        """In "all true except 3" the 3 takes the opposite verdict."""
        calls = [m.call for m in self.mentions if not m.claims] + [self._general]
        calls += [verdict.call for verdict in verdicts[:1]]
        general = next((call for call in calls if call is not None), TRUE)
        for mention in self._excepted:
            if mention.call is None or (mention.faint and not self._has_its_own(mention)):
                mention.call = general if " also " in self._text else general.opposite
                mention.faint = False

    def _has_its_own(self, mention: Mention) -> bool:
        return self._text.startswith((", which are", ", which is"), mention.end)

    def _drop_figures(self) -> None:
        """A bare number in the explanation of a verdict is a figure: "3 is false: 1 is a unit"."""
        if len(self.mentions) < 2 or self.mentions[0].call is None:
            return
        explanation = _EXPLANATION.search(self._text, self.mentions[0].start)
        figures = {
            mention
            for mention in self.mentions[1:]
            if explanation and mention.start > explanation.start()
            if mention.call is None and self._text[mention.start].isdigit()
        }
        self.mentions = [mention for mention in self.mentions if mention not in figures]
        if figures.intersection(self.topic):
            self.topic = self.mentions[-1:]

    def _is_likened(self, mention: Mention, likewise: re.Match[str]) -> bool:
        """A claim's word that turns up in the explanation shares no verdict."""
        between = self._text[likewise.end() : mention.start]
        return mention.named or not (len(between) > _REMARK_CHARS and _EXPLANATION.search(between))

    def _apply_likewise(self, earlier: Mention | None) -> None:
        """A verdict left unsaid is the last one: "so is 7", or "3 is not false, 7 is"."""
        likewise, unlike = LIKEWISE.search(self._text), UNLIKE.search(self._text)
        for mention in self.mentions:
            if mention.call is None and self._text.endswith("but not ", 0, mention.start):
                mention.call = FALSE if earlier and earlier.call == TRUE else TRUE
            if mention.call is None and mention.claims and earlier and earlier.call is not None:
                elided = ELIDED.match(self._text, mention.start)
                if unlike or (elided and earlier.negated and not likewise):
                    mention.call = earlier.call.opposite
                elif elided or (likewise and self._is_likened(mention, likewise)):
                    mention.call, mention.faint = earlier.call, mention.named
            earlier = mention if mention.call is not None else earlier
