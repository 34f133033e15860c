import pytest

from adapters.handles import parse_handle


@pytest.mark.parametrize(
    ("handle", "forms"),
    [
        ("@name_bot", ["@Name_Bot", "name_bot", ' "@name_bot",\r\n', "\ufeff@name_bot\u200b"]),
        ("@name_bot", ["t.me/name_bot", "https://T.me/Name_Bot?start=1", "telegram.me/@name_bot/"]),
        ("@123", ["<@123>", "<@!123>", "123", "https://discord.com/users/123"]),
        ("@.olga.k", [".Olga.K"]),
        ("@max botnick#0420", ["Max Botnick#0420"]),
    ],
)
def test_every_way_to_paste_a_handle_gives_the_same(handle, forms):
    assert {parse_handle(form) for form in [*forms, handle]} == {handle}


@pytest.mark.parametrize("text", ["", "@", "<@&123>", "t.me/+invite", "a\nb", "@a @b", "x" * 99])
def test_what_is_no_handle_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="Write it as @name_bot"):
        parse_handle(text)
