"""What a reply shows about each claim, and about itself, as named clues for the model to weigh."""

import re
from collections import defaultdict

from arena.reading.flags import cues
from arena.reading.flags.calls import FALSE, TRUE, UNSURE, Call
from arena.reading.flags.content import TOKEN
from arena.reading.flags.outline import Outline
from arena.reading.flags.overview import CALLS, overview
from arena.reading.flags.passage import Mention, Passage
from arena.reading.flags.runs import CARDINALS, SPELT
from arena.reading.flags.tally import Tally

_NUMERAL = re.compile(
    r"\b(?:([1-9]\d?)(?<!\d[.,]\d)(?<!\$\d)(?:st|nd|rd|th)?(?![.,]\d|%)"
    rf"|(?=on|t[ehw]|f[io]|s[ei]|e[il]|ni|la)({'|'.join(SPELT)}|last|final))\b",
    re.ASCII,
)
_IN_A_LIST = re.compile(r"\b\d(?:,| and| &) \d\b")
_MENTIONED = ("named", "entry", "loose", "described")
# A claim takes the first that fits.
STANDINGS = (
    *("flagged", "faintly flagged", "cleared", "faintly cleared", "doubted", "left false"),
    *(*_MENTIONED, "stray", "hinted", "absent"),
)
_COUNTING = ("other", "remaining", "those", "these")
_OF_ALL = ("all", "of", "the", "checked", "/")
_LEAD_CHARS = 40
_TAIL_CHARS = 120
_NEXT_CHARS = 20
_LEAD_WORDS = 5
_TAIL_WORDS = 12
_CONJUNCTION_CHARS = len("though claim ")


class Clues:
    """Each claim has a standing, such as "flagged" or "absent", and the clues that qualify it."""

    def __init__(self, outline: Outline, tally: Tally) -> None:
        self.of_claim: defaultdict[int, set[str]] = defaultdict(set)
        self.of_reply = {"always", *tally.doubts}
        self._outline, self._tally = outline, tally
        self._masked = outline.content.masked
        self._traces: defaultdict[int, set[str]] = defaultdict(set)
        self._firm: set[tuple[int, Call | None]] = set()
        moods = ["start", *map(_mood, outline.passages), "end"]
        self._lead_in = "open"
        for i, passage in enumerate(outline.passages):
            self._read(passage, moods[i + 1], moods[i + 2])
        self.standings = [self._standing(claim) for claim in range(1, outline.count + 1)]
        self.spoken_flags = len(tally.flagged)
        self.of_reply.update(overview(outline, tally, self.standings))

    @property
    def declines(self) -> bool:
        """The reply says that it flags nothing, or that it cannot tell."""
        return not self.of_reply.isdisjoint(("none 0", "refusal 0"))

    @property
    def refuses(self) -> bool:
        """The reply cannot tell, numbers no claim, and sets none apart from "the rest"."""
        is_numbered = "named" in self.standings or "entry" in self.standings
        has_rest = any(mention.is_rest for mention in self._outline.mentions)
        return "refusal 0" in self.of_reply and not (is_numbered or has_rest)

    def _standing(self, claim: int) -> str:
        call, traces = self._tally.calls.get(claim), self._traces.get(claim, ())
        if call == FALSE:
            return "flagged" if (claim, call) in self._firm else "faintly flagged"
        if call == TRUE:
            return "cleared" if (claim, call) in self._firm else "faintly cleared"
        if call == UNSURE:
            return "doubted"
        if self._tally.leaves_false:
            return "left false"
        return min(traces, key=STANDINGS.index) if traces else "absent"

    def _read(self, passage: Passage, mood: str, next_mood: str) -> None:
        text, mentions = passage.text, passage.mentions
        words = TOKEN.findall(text)
        tones = {cues.TONES[word] for word in cues.TONES.keys() & words}
        setting = (f"under {self._lead_in}", f"amid {mood}", f"ahead of {next_mood}")
        borders = [0, *(at for m in mentions for at in (m.start, m.end)), len(text)]
        for i, mention in enumerate(mentions):
            if mention.claims and not (mention.call is None and self._is_idle(text, mention)):
                lead = text[max(borders[2 * i], mention.start - _LEAD_CHARS) : mention.start]
                tail = text[mention.end : min(borders[2 * i + 3], mention.end + _TAIL_CHARS)]
                self._read_mention(passage, mention, lead, tail, tones, setting)
        complaints = [verdict for verdict in passage.verdicts if verdict.call == FALSE]
        self._read_stray_numbers(passage, mood)
        if complaints and not any(m.call == FALSE for m in (*mentions, *passage.topic)):
            is_faint = all(verdict.faint for verdict in complaints)
            self.of_reply.add("faint complaint" if is_faint else "complaint")
        if passage.in_item:
            return
        self.of_reply |= tones
        self._read_content(passage, words, mood)
        if not mentions:
            self._lead_in = mood if passage.verdicts else self._lead_in
            self.of_reply.add(f"{mood} sentence {'on a claim' if passage.topic else 'on nothing'}")

    def _is_idle(self, text: str, mention: Mention) -> bool:
        """The reply only repeats the claim, has yet to check it, or knows nothing about it."""
        if cues.PROMISE.search(text):
            return True
        if mention.named:
            return self._outline.repeats_all and not any(map(str.isalpha, text))
        return cues.IGNORANCE.search(text) is not None

    def _read_mention(
        self,
        passage: Passage,
        mention: Mention,
        lead: str,
        tail: str,
        tones: set[str],
        setting: tuple[str, ...],
    ) -> None:
        is_entry = passage.is_entry(mention)
        kind = "loose" if mention.loose else "named" if mention.named else "described"
        kind, call = "entry" if is_entry else kind, CALLS[mention.call]
        force = "listed" if mention.listed else "faint" if mention.faint else "plain"
        is_firm = passage.is_firm(mention)
        found = {kind, f"{kind} {force}", f"{kind} size {min(len(mention.claims), 5)}"}
        if not mention.named:
            found.add(f"{kind} {'among' if self._outline.flags_by_number else 'without'} numbers")
        if is_firm and not is_entry and cues.RESERVATION.search(tail):
            found.add("with a reservation")
        if mention.distant:
            found.add(f"{kind} distant")
        if not (is_entry and is_firm):
            before, after = (
                self._masked(lead[-_NEXT_CHARS:] if is_firm else lead),
                self._masked(tail[:_NEXT_CHARS] if is_firm else tail),
            )
            found.add(f"after {before[-1] if before else '^'}")
            found.add(f"before {after[0] if after else '$'}")
            found |= tones
            if not is_firm:
                found.update([f"lead {word}" for word in before[-_LEAD_WORDS:]])
                found.update([f"tail {word}" for word in after[:_TAIL_WORDS]])
                found.update(setting, self._attitudes(passage, mention, lead, tail))
        found = {f"{call} {clue}" for clue in found}
        for claim in mention.claims:
            traces = self._traces[claim]
            if not traces.isdisjoint(_MENTIONED):
                self.of_claim[claim].add(f"again {kind} {call}")
            traces.add(kind)
            if is_firm:
                self._firm.add((claim, mention.call))
            self.of_claim[claim] |= found

    def _attitudes(self, passage: Passage, mention: Mention, lead: str, tail: str) -> list[str]:
        """How the words treat a claim that gets no firm verdict."""
        content, claim, text = self._outline.content, mention.claims[0], passage.text
        words = cues.CLAUSE_END.split(lead)[-1] + text[mention.start : mention.end] + tail
        # In "3 and 7, but 5…" the turn is to another claim.
        own = tail if mention is passage.mentions[-1] else tail[:-_CONJUNCTION_CHARS]
        shown = {
            "contradicts": content.contradicts(words, claim),
            "restates": not mention.named and content.restates(words, claim),
            "concedes": cues.INSISTENCE.search(words) or cues.CONCESSION.search(own),
            "points": cues.POINTING.search(words),
            "heads a bullet": text[0] in "-•" and mention is passage.mentions[0],
            "opens": passage is self._outline.passages[0],
            "closes": passage is self._outline.passages[-1],
            "leads": mention is passage.mentions[0],
            "beside a number": not mention.named
            and any(m.named and m.claims for m in passage.mentions),
            "is a claim's figure": text[mention.start : mention.end] in content.figures,
        }
        if not mention.named:
            shown[f"by {content.role(text[mention.start : mention.end], claim)}"] = True
        return [attitude for attitude, is_shown in shown.items() if is_shown]

    def _read_stray_numbers(self, passage: Passage, mood: str) -> None:
        """Numbers that the rules took for figures, or could not place."""
        text = passage.text
        start = passage.mentions[0].start if passage.opens_item and passage.mentions else 0
        is_explanation = passage.topic and all(
            m.call is not None and m.named for m in passage.topic
        )
        place = "entry" if passage.in_item else "explanation" if is_explanation else "open"
        named = [(m.start, m.end) for m in passage.mentions if m.named or m.is_rest]
        for end, following in [*named, (len(text), 0)]:
            for number in _NUMERAL.finditer(text, start, end):
                claim = int(number[1]) if number[1] else SPELT.get(number[2], self._outline.count)
                if not 0 < claim <= self._outline.count or number[0] == "one":
                    continue
                word, (at, past) = number[0], number.span()
                form = "digit" if word.isdigit() else "count" if word in CARDINALS else "ordinal"
                before = self._masked(text[max(0, at - _NEXT_CHARS) : at])[-1:] or ["^"]
                after = self._masked(text[past : past + _NEXT_CHARS])[:1] or ["$"]
                if form != "ordinal" and before[0] in _COUNTING:
                    continue  # "the other six"
                if claim == self._outline.count and form != "ordinal" and before[0] in _OF_ALL:
                    continue  # "all eight"
                if after == ["_"] and before[0].isalpha():
                    continue  # "violins have 4 strings"
                if _IN_A_LIST.search(text, max(0, at - 7), past + 7):
                    self.of_claim[claim].add(f"stray {form} in a list")
                self._traces[claim].add("stray")
                self.of_claim[claim] |= {
                    f"stray {form} in {place}",
                    f"stray {form} {mood}",
                    f"stray after {before[0]}",
                    f"stray before {after[0]}",
                }
            start = following

    def _read_content(self, passage: Passage, words: list[str], mood: str) -> None:
        """Every word of a claim counts here, also where the rules saw only an explanation."""
        mentioned = {claim for mention in passage.mentions for claim in mention.claims}
        for claim, weight in self._outline.content.overlap(words).items():
            self._traces[claim].add("hinted")
            self.of_claim[claim] |= {
                f"words {min(int(weight), 3)}",
                f"words {mood} {'mentioned' if claim in mentioned else 'unmentioned'}",
            }


def _mood(passage: Passage) -> str:
    calls = [verdict.call for verdict in passage.verdicts]
    return "false" if FALSE in calls else "true" if calls else "open"
