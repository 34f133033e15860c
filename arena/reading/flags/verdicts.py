"""Words that call a claim true or false."""

import re
from collections.abc import Iterator
from functools import lru_cache

from arena.reading.flags import vocabulary
from arena.reading.flags.calls import FALSE, TRUE, Verdict
from arena.reading.flags.concessions import (
    is_given_up,
    is_only_seeming,
    is_taken_back,
    is_unasserted,
)
from arena.reading.flags.senses import call_of

_VERDICT = re.compile(
    r"(?<![a-z0-9'°а-я])(?:(?=[sft])(?:stv |(?:truth|tv) (?=[01]\.)|(?:f|frequency) ?[=:] ?"
    r"|frequency )(?P<frequency>[01]\.\d+|[01]\b(?!,? [2-9]\b| and \d))|"
    rf"(?=[a-zа-я])(?:(?P<false>{vocabulary.FALSE})|(?P<true>{vocabulary.TRUE})"
    rf"|(?P<unsure>{vocabulary.UNSURE})"
    r"|(?P<listing>add|so (?:just|only)|(?:answer|picks?|choices?|vote)"
    r"(?: is| are|:))(?= \W?(?:claims? )?\d)"
    r"|(?P<known>sure|certain|verify|confirm|convinced)|(?P<no>no"
    r"|nope|nah|f)|(?P<yes>yes|yep|yup|yeah?|ya|aye|t)"
    r"|(?P<elided>(?:is|are|does|do)(?:n't| not)|not|can't be|neither (?:is|does))(?= ?(?:[.,;:!)]"
    r"|--|$))|(?P<crossed>x(?<=\d x)|x(?<=\d: x)))(?![\w']))|(?P<mark>[✗⚠✓])"
)
_NEGATION = re.compile(
    r"(?=[ndsbchfwmurzl])(?:\b(?:not|no(?! \d)|(?<!no )doubt|surprised if|none|never|nothing"
    r"|neither|nor|beyond|cannot|hardly"
    r"|without|far from|zero|least"
    r"|not (?:everything|all|every \w+)(?: here| listed| claims)?"
    r"|(?:wrong|mistake|unfair|reason|need|unable|refuse|decline|hard|nothing) to)|n't)"
    r"(?: (?:\w{2,12}ly|quite|be|an?|the|any|so(?! (?:claim )?#?\d)|too|even|all|at all"
    r"|seem|look|sound|ring|and|or"
    r"|were|way|in|chance|of|them|these|going|to|think|it's|it|that's|that|is|are|call|say|saying"
    r"|claiming|calling|see|find|spot|anything|have|enough|reason|100%|as|one|single"
    r"|those|claims?|other|(?<!be )more|further|exactly|remotely|much|less|marking|flagging"
    r"|be marking"
    r"|let|else|can|called|makes?|hit|found|label|mark|consider|my place|the \w+ one|among|seems"
    r"|looks|sounds|stands? out|jumps? out|came across|come across|detect|notice|identify"
    r"|here|strikes me|the case that|(?:claim )?#?\d\d?)){0,8} \(?$"
)
_BARE_LEAD = re.compile(r"(?:[\W\d]|and |claims? |is |are |the rest |true|false)*+")
_NEITHER = re.compile(
    r"\bneither [^,;:]{1,80} nor (?:(?! so | but )[^,;:]){1,80} (?:is|are|seems|looks) $"
)
_ANSWERED = re.compile(
    r"\?? ?[:=?] ?(?:also |\w{3,12}ly, )?(?:(true|yes)|false|hardly|nope|no(?! \d"
    r"|(?<=: no)\. \d\d?(?:,| and)))\b"
)
_VALUED = re.compile(r"\)+ \(?stv (?:(1|0?\.[5-9])|0|\.)")
_FAINT = re.compile(
    r"should \w+|off|bad|problems?|issues?|errors?|myths?|facts?|good|backwards?|invented|swapped"
)
_VERBS = re.compile(
    r"(?:yes|no) to|add\b(?! up)|so |confirm\b|verify|answer|pick|choice|vote"
    r"|rule out|single out|discard|dismiss|disprove|vouch|take (?:issue|exception)|flag"
    r"|doubt(?!ful)|reject|dispute|refute\b|sign|fix|delet|send back|throw|toss|nix|veto|challeng"
    r"|contest|endorse|cross"
    r"|suspect|(?:dis)?agree|accept|buy|keep|believe|trust|unflag"
    r"|withdraw|retract|drop|remov|scratch|scrap|cancel|strike|ignore|disregard"
    r"|forget|take back|push back|object"
)
_WITHDRAWING = re.compile("drop|remove|scratch|scrap|cancel|strike")
_SEEMED = re.compile(r"(?:sound|look|seem|read)s? [\w -]{1,20} and $")
_AFTER_NUMBER = re.compile(r"[,;] (?:\d\d?(?:,| and) )*\d\d? $")
_FALSE_TITLE = re.compile(rf"(?:is )?(?:{vocabulary.FALSE})\b(?!.*\btrue)")
_TRUE_TITLE = re.compile(rf"(?:is )?(?:{vocabulary.TRUE})\b")


@lru_cache(maxsize=4096)
def is_verdict_word(word: str) -> bool:
    found = _VERDICT.fullmatch(word)
    return found is not None and found.lastgroup in ("true", "false")


def withdraws(words: str) -> bool:
    return _WITHDRAWING.fullmatch(words) is not None


def asks_if_false(title: str) -> bool:
    return _FALSE_TITLE.match(title) is not None


def asks_if_true(title: str) -> bool:
    return _TRUE_TITLE.match(title) is not None


def find_verdicts(sentence: str) -> Iterator[Verdict]:
    taken, previous, has_nor = 0, TRUE, " nor " in sentence
    for word in _VERDICT.finditer(sentence):
        if word.start() < taken:
            continue
        lead = sentence[max(0, word.start() - 48) : word.start()]
        is_bare = _BARE_LEAD.fullmatch(lead) is not None  # most are, and need few checks
        negated = bool(not is_bare and _NEGATION.search(lead)) or (
            has_nor and bool(_NEITHER.search(sentence, taken, word.start()))
        )
        call = call_of(word, lead, negated)
        if call is None:
            continue
        taken = word.end()
        answer = None
        if word["false"] or word["true"]:
            answer = _ANSWERED.match(sentence, taken) or _VALUED.match(sentence, taken)
        if answer:
            taken, negated = answer.end(), not answer[1]
        if negated and word.lastgroup in ("false", "true"):
            call = call.opposite
        elif word.lastgroup == "elided" and (
            " but " in lead or _SEEMED.search(lead) or _AFTER_NUMBER.search(lead)
        ):
            call = previous.opposite
        previous = call
        is_verb = bool(_VERBS.match(sentence, word.start()))
        is_doubt = call == FALSE
        if is_doubt and (is_taken_back(word) or (not is_bare and is_given_up(sentence, word))):
            yield Verdict(TRUE, word.start(), taken, True, is_verb)
            continue
        faint = word.lastgroup in ("yes", "no", "elided") or bool(_FAINT.fullmatch(word[0]))
        faint = faint or is_unasserted(word, lead)
        verdict = Verdict(call, word.start(), taken, faint and not answer, is_verb, negated)
        if word.lastgroup == "elided":
            verdict.denies = lead.endswith(("it ", "it's ", "they ", "they're "))
        elif is_doubt and not (negated or is_bare):
            verdict.seeming = is_only_seeming(lead)
        yield verdict
