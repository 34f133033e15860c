import pytest

from adapters.attachments import text_of
from adapters.chat import MAX_ATTACHMENT_BYTES

CODE = "print('é')\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_is_understood_and_dropped(encoding):
    assert text_of(f"\ufeff{CODE}".encode(encoding)) == CODE


def test_text_is_read_up_to_the_limit():
    assert text_of(b"x" * MAX_ATTACHMENT_BYTES) == "x" * MAX_ATTACHMENT_BYTES
    assert text_of(b"x" * (MAX_ATTACHMENT_BYTES + 1)) is None


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0", b"a\0b", b"\xff\xfea\0b"])
def test_other_bytes_have_no_text(content):
    assert text_of(content) is None
