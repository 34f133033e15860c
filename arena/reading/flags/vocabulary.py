"""The words for a false, a true and a doubtful claim, as patterns."""

import re

_ALTERNATIVE = re.compile(r"(?:[^|()]|\((?:[^()]|\([^()]*\))*\))+")


def _by_initial(pattern: str) -> str:
    """Grouped by their first letter, hundreds of alternatives take a fraction of the time."""
    endings: dict[str, list[str]] = {}
    for word in _ALTERNATIVE.findall(pattern):
        endings.setdefault(word[0], []).append(word[1:])
    return "|".join(f"{initial}(?:{'|'.join(rest)})" for initial, rest in endings.items())


FALSE = _by_initial(
    r"false(?:hoods?)?|wrong|incorrect|untrue|inaccura(?:te|cy|cies)|fakes?|bogus|myths?|mistaken?"
    r"|fabricat(?:ed|ions?)|hallucinat(?:ed|ions?)|misconceptions?|errors?|erroneous|mistakes"
    r"|made[ -]up|invented|nonsense|rubbish|bs|bullshit|lies?|a lie|fiction(?:al)?|debunked|refuted"
    r"|doubtful|dubious|suspicious|suspects?|sus|fishy|questionable|implausible|misleading|invalid"
    r"|flag(?:ged|ging|s)?|doubts?|doubt(?:ing|ed)|suspected|inventions?|reject(?:ed"
    r"|ing)?|disputed?|disagree(?: with)?|off(?! my list| the hook)"
    r"|fail(?:s|ed|ing|ures?)?|mismatch(?:es)?|contradicts?|silly|ridiculous|thumbs down|rule out"
    r"|ruled out|disproves?|disproven|refutes|debunks|disbelieve|fault(?= #?\d| with| in"
    r"| any| it| number| claim)|"
    r"is out(?=[,.;!]|$)|are out(?=[,.;!]|$)"
    r"|misdate[sd]|misconceived|unreliable|misinformation"
    r"|lying|decoys?|ringers?|tall tales?"
    r"|complaints?|objections?|concerns?|quarrel|apocryphal|anachronis\w+|swapped|impostors?"
    r"|culprits?|offenders?|planted|plants(?:(?= are \d|:)|(?<=two plants))"
    r"|strike (?:out|through)|fault(?<=can fault)|duds?|bad|busted"
    r"|odd ones? out|problems?|problematic|issues?|urban legends?|old wives' tales?|backwards?"
    r"|hoax|baloney|garbage|dodgy|shaky|unsupported|contradicted|red flags?|falls? apart|mirages?"
    r"|mix[ -]?ups?|mixe[ds] up|confuses|folklore|push back|misattributed|outdated|exaggerat\w+"
    r"|low confidence|propaganda|overstated|object to|calling out|hogwash"
    r"|bunk|phoney|phony|spurious|unfounded"
    r"|baseless|flawed|faulty|impossible|absurd"
    r"|skeptical|sceptical|slip-?ups?|howlers?|clangers?|fibs?|wrong way (?:a)?round|reversed"
    r"|untruths?|fallac(?:y|ies|ious)|fictitious|fanciful|unsound|unsubstantiated|disproved?"
    r"|discredited|discard(?:ed)?|dismiss(?:ed)?|counterfeits?|frauds?|fraudulent|forger(?:y|ies)"
    r"|misstate[sd]|misplace[sd]|misattributes|misremember\w+|confabulat\w+|whoppers?|blunders?"
    r"|fouls?|imposters?|intruders?|outliers?|liars?|amiss|nonsensical|preposterous|ludicrous"
    r"|take (?:issue|exception)|folk beliefs?|superstitions?|flunks?|single out|falsified"
    r"|untenable|rules out|miscalculated|misquoted|mislabell?ed"
    r"|slips?(?! through| past)|overturned|misprints?|botche[sd]|accuse"
    r"|should (?:be|say|read)(?! flag)|misattributions?|no (?:basis|good|such thing)"
    r"|not so(?=[.,;!])"
    r"|fall(?:s? (?:down|flat|over|short)|(?<=\d fall)|s(?<=\d falls)(?=[.,;!]))|codswallop|tosh"
    r"|twaddle|drivel|balderdash|poppycock|malarkey|hokum|bollocks|crap|junk|fudged|cooked up"
    r"|concocted|concoctions?|doctored|garbled|muddled|groundless|canards?|porkies|rotten|unreal"
    r"|never happened|raises? (?:an eyebrow|eyebrows)|out of place|no[ -]go"
    r"|def(?:initely)? not(?= \d)|gets? the (?:axe|boot|chop)|ha(?:s|ve) to go|cross(?:ed|ing)? out"
    r"|goes(?<=claim goes)(?=[.,;!])|must go|quibbles?|send back|throw(?:ing)? out"
    r"|toss(?:ing)?(?= #?\d)"
    r"|nix|veto|challeng(?:e|ing)(?= #?\d| claim| the)|contest(?= #?\d| claim)|rejects|rejections?"
    r"|fix(?= #?\d| claim)|delet(?:e|ed|ing)(?= #?\d| claim)|needs? (?:fixing|correcting|work)"
    r"|corrections? (?:needed|required)|no better|upside down|back to front|refute"
    r"|disqualif(?:ied|y)|eliminat(?:ed|e)|vetoed|struck(?=:| out| off)|denied|condemned|guilty"
    r"|no truth|fals[aoc]h?s?|fau(?:x|sses?)|incorrect[ao]s?|ложн\w*|неверн\w*"
)
TRUE = _by_initial(
    r"true|correct|right|accurate|fine|ok(?:ay)?|valid|real|legit(?:imate)?|genuine|solid|sound"
    r"|good|factual|facts?|verified|confirmed|plausible|checks? out|checked out|holds?(?: up)?"
    r"|pass(?:es|ed|ing)?|safe|thumbs up|truths|truthful|credible|documented|checks|survives?"
    r"|stand(?!s? for)s?(?: up)?|spot on|supported|agree(?: with)?|accept(?:ed)?|buy|clean"
    r"|adds? up|match(?:es)?(?: (?:my|the|what) \w+)?|unflagged|believe|trust|the case|unflag"
    r"|withdraw|retract|drop|remove|scratch|scrap|cancel|strike"
    r"|buying|keep|high confidence|established|consistent|uncontroversial"
    r"|ignore|disregard|forget|take back|let (?:it|that) (?:go|stand"
    r"|slide|pass)|allow (?:it|that)"
    r"|leave (?:it|that)|ciert[ao]s?|stimm(?:t|en)|verdader[ao]s?"
    r"|cleared|corroborated|substantiated|supports|upheld|approved|vouch for|acceptable"
    r"|unobjectionable|authentic|believable|reasonable|close enough|as stated|alright"
    r"|textbook|standard(?<=[se] standard)|well[ -](?:known|attested|documented)|it happened"
    r"|correctly(?=[.,;!]|$)|leaving (?:it|that) alone|kosher|innocent"
    r"|let(?:ting)? (?:it|that|them) through|on the money|bang on|unremarkable|in the clear"
    r"|benefit of the doubt|decided? (?:against|not to)|believing|accepting|stays?(?=[.,;!]|$)"
    r"|can stay|no catch|happy with|comfortable with|satisfied with|endorsed?|attested|sensible"
    r"|comes? off|drops? off|off (?:my|the) (?:list|hook)|turn(?:s|ed) out true|withdrawing"
    r"|dropping|removing|retracting|withdrew|sign off on|withdrawn"
    r"|t(?:ook|aken?|aking) (?:it|that) (?:off|back)|fair(?! warning)"
    r"|correct[ao]s?|vraie?s?|wahr|richtig|верн\w*"
)
UNSURE = r"unsure|uncertain|unverifi(?:ed|able)|iffy|borderline|debatable|unclear|unknown"
