"""Everything that a judge is sent, field by field."""

from typing import Any

from arena.judging.cards import Card, label_of, points
from arena.judging.panel import MAX_COMMENT, QUESTIONS, Panel


def desk_of(panel: Panel, judge: str) -> dict[str, Any]:
    declared = panel.sheet.declarations.get(judge)
    return {
        "judge": judge,
        "questions": QUESTIONS,
        "declared": declared and {name: getattr(declared, name) for name in QUESTIONS},
        "longest_comment": MAX_COMMENT,
        "cards": [_card(panel, judge, *pair) for pair in panel.open_cards(judge).items()],
    }


def _card(panel: Panel, judge: str, card_id: str, card: Card) -> dict[str, Any]:
    own = panel.verdict(judge, card)
    values = [level.value for level in card.levels]
    return {
        "id": card_id,
        "label": label_of(card_id),
        "title": card.title,
        "request": card.request,
        "dispute": card.dispute,
        "passages": [passage._asdict() for passage in card.passages],
        "key": card.key,
        "levels": [
            {"points": "" if card.is_about_a_copy else points(level.value), "text": level.text}
            for level in card.levels
        ],
        # A rescore may have changed the levels under a verdict.
        "level": own and min(range(len(values)), key=lambda n: abs(values[n] - own.value)),
        "comment": own.comment if own else "",
    }
