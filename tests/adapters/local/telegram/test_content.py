from contextlib import suppress
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.local.telegram.content import plain_text, rich_content, text_content
from adapters.local.telegram.model import ApiError, Params
from adapters.text import utf16_length

V2 = "MarkdownV2"


def parsed(text, mode=""):
    content = text_content(Params({"text": text, "parse_mode": mode}))
    return content["text"], [tuple(entity.values()) for entity in content.get("entities", ())]


@pytest.mark.parametrize(
    ("mode", "source", "text", "entities"),
    [
        ("", " \n🦀 @a_bot *x* ", "🦀 @a_bot *x*", [("mention", 3, 6)]),
        ("", "/go@a_bot a@b.cd", "/go@a_bot a@b.cd", [("bot_command", 0, 9)]),
        (V2, r"*a _b_* 1\.5", "a b 1.5", [("bold", 0, 3), ("italic", 2, 1)]),
        (V2, "__u__ ||s||", "u s", [("underline", 0, 1), ("spoiler", 2, 1)]),
        (V2, "```py\n a*b\\`\n```", " a*b`", [("pre", 0, 5, "py")]),
        (V2, "`@a_bot`", "@a_bot", [("code", 0, 6)]),
        (V2, r"[a](http://b.c/\))", "a", [("text_link", 0, 1, "http://b.c/)")]),
        (V2, ">a\n>b\nc", "a\nb\nc", [("blockquote", 0, 3)]),
        (V2, "**>a\n>b||", "a\nb", [("expandable_blockquote", 0, 3)]),
        ("Markdown", "*a* 1.5 `b`", "a 1.5 b", [("bold", 0, 1), ("code", 6, 1)]),
        ("HTML", "🦀<B>a&lt;&#98;</b> &nbsp; >", "🦀a<b &nbsp; >", [("bold", 2, 3)]),
        ("HTML", '<pre><code class="language-py">x</code></pre>', "x", [("pre", 0, 1, "py")]),
        ("HTML", "<a href='http://b.c/>'>a</a>", "a", [("text_link", 0, 1, "http://b.c/>")]),
    ],
)
def test_markup_becomes_text_and_entities(mode, source, text, entities):
    assert parsed(source, mode) == (text, entities)


@pytest.mark.parametrize(
    ("mode", "source", "error"),
    [
        (V2, "1.5", "Character '.' is reserved"),
        (V2, "a > b", "Character '>' is reserved"),
        (V2, "🦀 _a", "Can't find end of Italic entity at byte offset 5"),
        (V2, "```a", "Can't find end of Pre entity at byte offset 0"),
        (V2, "[a](b", "Can't find end of a URL at byte offset 4"),
        ("Markdown", "a_b", "Can't find end of the entity starting at byte offset 1"),
        ("HTML", "é <x --> y>", 'Unsupported start tag "x" at byte offset 3'),
        ("HTML", "1 < 2", 'Unsupported start tag "" at byte offset 2'),
        ("HTML", "<b>a", 'Can\'t find end tag corresponding to start tag "b"'),
        ("HTML", "<b>a</i>", 'Unmatched end tag at byte offset 4, expected "</b>", found "</i>"'),
        ("HTML", "a</b>", "Unexpected end tag at byte offset 1"),
        ("HTML", "<b> </b>", "message text is empty"),
        ("rtf", "a", "unsupported parse_mode"),
        ("", "\ud83e", "must be encoded in UTF-8"),
        pytest.param("", "🦀" * 2048 + "a", "message is too long", id="too long"),
    ],
)
def test_bad_text_gets_telegrams_error(mode, source, error):
    with pytest.raises(ApiError, match=error):
        parsed(source, mode)


def test_markup_does_not_count_towards_the_limit():
    assert parsed(r"\." * 4096, V2)[0] == "." * 4096


@given(st.text("ab🦀<>&*_`[]().\\\n ", min_size=1).map(lambda text: f"a{text}b"))
def test_escaped_text_comes_back_as_it_was(text):
    backslashed = "".join(f"\\{c}" if c.isascii() else c for c in text)
    assert parsed(backslashed, V2)[0] == parsed(escape(text, quote=False), "HTML")[0] == text


@given(
    st.lists(st.sampled_from([*'a🦀 \n*_`[]()>|\\<"', "```", "<b>", "</b>", "@a_bot"])),
    st.sampled_from([V2, "Markdown", "HTML"]),
)
def test_any_markup_is_refused_or_has_its_entities_inside_the_text(pieces, mode):
    with suppress(ApiError):
        text, entities = parsed("".join(pieces), mode)
        assert all(0 <= e[1] < e[1] + e[2] <= utf16_length(text) for e in entities)


@pytest.mark.parametrize(
    ("rich", "text"),
    [
        ({"markdown": "# A\n3. b\n   - `c`\n4. d\n\n> e"}, "A\n\n3. b\n\n• `c`\n4. d\n\ne"),
        ({"markdown": "|f|c|\n|-|-|\n|1|<a>|"}, "| f | c |\n| 1 | <a> |"),
        ({"html": "a<br>b<pre><code class='language-c'>x</code></pre>"}, "a\nb\n\n```c\nx\n```"),
    ],
)
def test_rich_markup_becomes_blocks(rich, text):
    assert plain_text(rich_content(Params({"rich_message": rich}))) == text


@pytest.mark.parametrize(
    "rich",
    [{}, "{", {"blocks": [1]}, {"html": 1}, {"html": "<b>" * 100 + "a"}, {"html": "a" * 32769}],
)
def test_a_bad_rich_message_is_refused(rich):
    with pytest.raises(ApiError, match="Bad Request"):
        rich_content(Params({"rich_message": rich}))
