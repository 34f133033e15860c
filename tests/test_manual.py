import re
import tomllib

import pytest

from arena.cli.settings import PREFIX, AllSettings
from arena.packs import load_pack
from tests.support.command_line import ROOT
from tests.support.command_reference import PAGE, reference

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run scripts/write_command_reference.py"


def test_the_example_env_lists_every_setting():
    listed = re.findall(r"^(\w+)=", (ROOT / ".env.example").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(PREFIX + name.upper() for name in AllSettings.model_fields)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_toml_parses(page):
    text = page.read_text("utf-8")
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), f"{link}#{anchor}"
    assert all(tomllib.loads(block) for block in re.findall(r"```toml\n(.*?)```", text, re.DOTALL))


def test_the_manuals_private_bank_adds_to_the_public_one(tmp_path):
    manual = (ROOT / "docs" / "packs.md").read_text("utf-8")
    (tmp_path / "bank.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    ours, public = (
        load_pack(p).sections["mirage"] for p in (str(tmp_path / "bank.toml"), "ranked")
    )
    assert len(ours.false_claims) == len(public.false_claims) + 1
