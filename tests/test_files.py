"""Files read as they were written, or are refused with the line."""

import pytest
from hypothesis import example, given, settings
from hypothesis.strategies import characters, sampled_from, text

from adapters.text import text_from
from arena.errors import ArenaError
from arena.files import decode_text


@settings(max_examples=300)
@given(
    text(characters(codec="utf-8", exclude_characters="\0\ufeff")),
    sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
@example("×a\xa0", "utf-8")
@example("# coding: cp1252\né", "utf-8")
def test_unicode_is_never_read_as_anything_else(written, encoding):
    assert text_from(written.encode(encoding)) == written


@pytest.mark.parametrize(
    "written", ["é", "handle,name\n@a_bot,Åsa\n@b_bot,Niño", "½ × 3°", "It’s 5 € – „groß“"]
)
def test_short_files_in_windows_1252(written):
    assert decode_text(written.encode("cp1252"), "f") == written


@pytest.mark.parametrize("clean", ["Zürich", "“Zürich”", "\ufeffplain"])
def test_one_stray_byte_does_not_garble_the_other_lines(clean):
    with pytest.raises(ArenaError, match=r"rows\.csv is UTF-8, but line 3 has"):
        decode_text(f"{clean}\r\nplain\r\n".encode() + b"caf\xe9\r\n", "rows.csv")
