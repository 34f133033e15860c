import pytest

from adapters.telegram.text import entity_text, rich_text


def entity(kind, offset, length, **details):
    return {"type": kind, "offset": offset, "length": length, **details}


@pytest.mark.parametrize(
    ("text", "entities", "expected"),
    [
        ("🦀🦀 a+b!", [entity("code", 5, 3)], "🦀🦀 `a+b`!"),
        ("see x = 1 ok", [entity("pre", 4, 5, language="py")], "see \n```py\nx = 1\n```\n ok"),
        ("a = '```'", [entity("pre", 0, 9)], "````\na = '```'\n````"),
        ("`x`", [entity("code", 0, 3)], "`` `x` ``"),
        ("a\nb", [entity("pre", 0, 2), entity("pre", 2, 1)], "```\na\n```\n```\nb\n```"),
        ("0.90.80.7", [entity("italic", 3, 3)], "0.9*0.8*0.7"),
        ("0.9  0.8  0.7", [entity("italic", 4, 5)], "0.9 * 0.8 * 0.7"),
        ("ab or c  d", [entity("italic", 1, 7)], "a*b or c * d"),
        ("it is so.", [entity("italic", 6, 2), entity("bold", 0, 2)], "it is so."),
        ("use f now", [entity("italic", 0, 9), entity("code", 4, 1)], "use `f` now"),
        ("hi Ann", [entity("text_mention", 3, 3, user={"username": "Ann_Bot"})], "hi @ann_bot"),
        ("hi Ann", [entity("text_mention", 3, 3, user={"id": 1})], "hi Ann"),
        ("12 15", [entity("strikethrough", 0, 3)], "~~12~~ 15"),
        ("12 15", [entity("code", 0, 2), entity("strikethrough", 0, 2)], "~~12~~ 15"),
    ],
)
def test_entities_become_marks_again(text, entities, expected):
    assert entity_text(text, entities) == expected


def test_a_rich_message_keeps_the_marks_of_thinking_and_struck_out_text():
    answer = [{"type": "strikethrough", "text": {"type": "bold", "text": "12"}}, " 15"]
    blocks = [{"type": "thinking", "text": "Is it 12?"}, {"type": "paragraph", "text": answer}]
    assert rich_text(blocks) == "<think>Is it 12?</think>\n\n~~12~~ 15"


def test_every_kind_of_block_gives_its_text():
    def paragraph(*text):
        return {"type": "paragraph", "text": list(text)}

    formula = {"type": "mathematical_expression", "expression": "c=0.7"}
    blocks = [
        {"type": "heading", "text": {"type": "bold", "text": ["Re", ["sult"]]}},
        paragraph("so ", formula, " by ", {"type": "bold", "text": {"type": "code", "text": "f"}}),
        {"type": "divider"},
        formula,
        {"type": "list", "items": [{"label": "3.", "blocks": [paragraph("no")]}, {"blocks": []}]},
        {"type": "table", "cells": [[{"text": "f"}, {}], [{"text": "1"}, {"text": "2"}]]},
        {"type": "details", "summary": "Why", "blocks": [paragraph("because")]},
        {"type": "pre", "text": "x = 1", "language": "python"},
        {"type": "new_kind", "text": "still here"},
    ]
    assert rich_text(blocks).split("\n\n") == [
        "Result",
        "so c=0.7 by `f`",
        "c=0.7",
        "3. no\n- ",
        "| f |  |\n| 1 | 2 |",
        "Why\nbecause",
        "```python\nx = 1\n```",
        "still here",
    ]
