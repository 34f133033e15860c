"""A sentence as it has been read: the claims that it mentions, each with its verdict."""

from dataclasses import dataclass

from arena.reading.flags.calls import TRUE, Call, Verdict


@dataclass(slots=True, eq=False)
class Mention:
    """Claims named together. Without claims it stands for "all" or "the rest".

    `listed` means that the verdict came first, and `distant` that other words lie between.
    """

    claims: tuple[int, ...]
    start: int
    end: int
    named: bool = True
    call: Call | None = None
    faint: bool = True
    listed: bool = False
    is_rest: bool = False
    negated: bool = False
    loose: bool = False
    distant: bool = False
    seeming: bool = False

    def judge(self, verdict: Verdict, overrules: bool, direct: bool = False) -> None:
        if self.seeming and (verdict.denies or (verdict.call == TRUE and not verdict.faint)):
            self.call, self.faint, self.negated = TRUE, False, verdict.denies
            self.seeming = self.listed = False
        elif self.call is None or (self.faint and not verdict.faint) or overrules:
            self.call, self.faint, self.negated = verdict.call, verdict.faint, verdict.negated
            self.seeming = verdict.seeming
            if not self.listed:
                self.distant = not direct


@dataclass(slots=True)
class Passage:
    """One sentence: the claims that it names, and those that it is about."""

    said: str
    text: str
    mentions: list[Mention]
    topic: list[Mention]
    verdicts: list[Verdict]
    opens_item: bool
    in_item: bool

    def is_entry(self, mention: Mention) -> bool:
        return self.opens_item and mention is self.mentions[0]

    def is_firm(self, mention: Mention) -> bool:
        """The claim is named by its number, and a plain verdict stands right beside it."""
        if mention.call is None or mention.loose or not mention.named:
            return False
        is_plain = mention.listed or not mention.faint
        return (is_plain and not mention.distant) or self.is_entry(mention)
