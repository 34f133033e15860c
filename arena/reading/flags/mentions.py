"""Ties each verdict to the claims that it is about, a sentence at a time."""

import re
from dataclasses import dataclass

from arena.reading.flags.references import Reference
from arena.reading.flags.verdicts import Call, Verdict

_OTHERS = re.compile(
    r"\b(?:(?P<rest>the rest|rest(?= (?:are|is|look|seem|true|ok|fine|check))|others|all else"
    r"|(?:every|any)thing else|nothing else|(?:the|all|every) (?:other|remaining)\b(?! way)|remainder)"
    r"|(?P<all>all(?! (?:the )?(?:other|remaining|else))(?<!at all)(?<!after all)"
    r"(?= (?:\d|eight|of the[ms]|of it|the claims|claims|statements|but|except|are|look|seem|check"
    r"|true|false|correct|fine|good|accurate|wrong|these|appear|sound|hold)|$|[.,!])"
    r"|every (?:claim|one|statement|single)|everything|each (?:claim|one|of the)))"
)
_EXCEPT = re.compile(
    r"\b(?:except(?:ions?)?|apart from|aside from|other than|besides|save|barring|bar|excluding"
    r"|(?<=all )but|(?<=everything )but|(?<=none )but|(?<=nothing )but)\b"
)
_LIKEWISE = re.compile(r"\b(?:so (?:is|are)|as (?:is|are)|too|also|as well|same|likewise|ditto)\b")
_TURN = re.compile(
    r"\b(?:but|however|actually|wait|yet|still|so|therefore|verdict|status|on reflection|turns out"
    r"|second thought|correction|overall|thus|hence)\b[^()]{0,60}$"
)
_OPINION_OF_OTHERS = re.compile(
    r"\b(?:(?:people|many|some|often|commonly|widely) (?:\w+ )?(?:think|thought|say|believe|call)\w*"
    r"|the (?:idea|notion|belief|opposite|reverse)|would be|if it)\b[^,;]{0,60}$"
)
_INTRODUCES = re.compile(
    r"(?: (?:ones?|claims?|statements?|items?|numbers?|ids?|indices|list|here|are|is|were|would|be"
    r"|i|found|see|or|and|doubtful|false|likely|only|just|the|to|me|about|on|of|with|as|in))*"
    r" ?(?:\([^()]{0,30}\))? ?(?P<colon>[:=]|--?>?)? ?[\[(]? ?(?:the |only |just )*"
)


@dataclass(slots=True)
class Mention:
    """Claims named together. Without claims it stands for "all" or "the rest"."""

    claims: tuple[int, ...]
    start: int
    named: bool = True
    call: Call | None = None
    faint: bool = True
    listed: bool = False
    is_rest: bool = False

    def judge(self, verdict: Verdict, overrules: bool) -> None:
        if self.call is None or (self.faint and not verdict.faint) or overrules:
            self.call, self.faint = verdict.call, verdict.faint


class Sentence:
    """A verdict goes back to the claims just named, or forward when it introduces a list."""

    def __init__(self, text: str, topic: list[Mention], heading: Call | None) -> None:
        self.mentions: list[Mention] = []
        self.topic = topic
        self.unattached: Verdict | None = None
        self._text = text
        self._heading = heading
        self._forward: Verdict | None = None
        self._waiting: list[Mention] = []
        self._position = 0

    def read(self, references: list[Reference], verdicts: list[Verdict]) -> None:
        earlier = self.topic[-1].call if self.topic else None
        others = [
            Reference((), *m.span(), named=not m["rest"]) for m in _OTHERS.finditer(self._text)
        ]
        tokens: list[Reference | Verdict] = [*references, *others, *verdicts]
        tokens.sort(key=lambda token: token.start)
        for i, token in enumerate(tokens):
            following = tokens[i + 1] if i + 1 < len(tokens) else None
            if isinstance(token, Reference):
                self._name(token)
            elif isinstance(following, Reference) and self._introduces(token, following):
                self._forward, self._waiting = token, []
            else:
                self._judge(token)
            self._position = max(self._position, token.end)
        self._apply_exception()
        self._apply_likewise(earlier)

    def _name(self, reference: Reference) -> None:
        mention = Mention(reference.claims, reference.start, reference.named)
        gap = self._text[self._position : reference.start]
        if not reference.claims:
            mention.is_rest, self._waiting = not reference.named, []
            if self.mentions:
                self._forward = None
        elif self._waiting and (_EXCEPT.search(gap) or not self._waiting[-1].claims):
            self._waiting = [m for m in self._waiting if not m.claims]
        elif re.search(r"\b(?:but|while|whereas)\b|;", gap):
            self._forward, self._waiting = (None if self.mentions else self._forward), []
        if self._forward and not (self.mentions and _EXCEPT.search(gap)):
            mention.call, mention.listed = self._forward.call, True
        elif reference.claims and self._heading is not None:
            mention.call, mention.listed = self._heading, True
        self.mentions.append(mention)
        self._waiting.append(mention)

    def _introduces(self, verdict: Verdict, following: Reference) -> bool:
        gap = self._text[verdict.end : following.start]
        link = _INTRODUCES.fullmatch(gap) if len(gap) < 80 else None
        if not self.mentions:
            return bool(link) or (following.named and bool(following.claims) and not self.topic)
        if link is None or not following.claims:
            return False
        if not self._waiting or verdict.is_verb:
            return following.named and (bool(gap.strip()) or verdict.is_verb or bool(self._forward))
        if self._forward:
            return following.named
        before = self._text[self._position : verdict.start]
        return following.named and link["colon"] == ":" and not re.search("[a-z:]", before)

    def _judge(self, verdict: Verdict) -> None:
        lead = self._text[max(self._position, verdict.start - 100) : verdict.start]
        if self._waiting:
            waiting = self._waiting[-1:] if self._forward else self._waiting
            plain = [mention for mention in waiting if mention.claims or len(waiting) == 1]
            excepted = not waiting[0].claims and len(waiting) > 1
            for mention in waiting[:1] if excepted else plain:
                self._judge_listed(mention, verdict, lead)
            self.topic, self._waiting = waiting, []
        elif self.topic:
            turns = bool(_TURN.search(lead)) and not verdict.faint
            if not _OPINION_OF_OTHERS.search(lead):
                for mention in self.topic:
                    if turns or not mention.listed:
                        mention.judge(verdict, turns)
        else:
            self.unattached = verdict

    def _judge_listed(self, mention: Mention, verdict: Verdict, lead: str) -> None:
        """A claim in a list of false ones stays false, whatever its explanation says."""
        if not mention.listed:
            mention.judge(verdict, overrules=False)
        elif not verdict.faint and len(lead.split()) <= 4 and "(" not in lead:
            mention.listed = mention.call == verdict.call
            mention.judge(verdict, overrules=True)

    def _apply_exception(self) -> None:
        """In "all true except 3" the 3 takes the opposite verdict."""
        whole = next((m for m in self.mentions if not m.claims and m.call is not None), None)
        sign = _EXCEPT.search(self._text)
        if whole is None and sign and self._forward and self.mentions:
            whole = Mention((), 0, call=self._forward.call)
        if whole is None or not (sign or " but " in self._text):
            return
        for mention in self.mentions:
            if not mention.claims or (sign and mention.start < sign.start()):
                continue
            before_whole = sign and sign.start() < mention.start < whole.start
            if mention.call is None or mention.listed or before_whole:
                mention.call = Call.TRUE if whole.call == Call.FALSE else Call.FALSE
                mention.faint = False

    def _apply_likewise(self, call: Call | None) -> None:
        likewise = _LIKEWISE.search(self._text)
        for mention in self.mentions:
            if mention.call is None and mention.claims and likewise:
                mention.call = call
            call = mention.call if mention.call is not None else call
        if self._waiting:
            self.topic = self._waiting[-1:]
