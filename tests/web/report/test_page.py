import subprocess
import sys

import pytest

from arena.events.registry import EVENTS
from arena.scoring.season import report_of
from arena.web.report import around_zero, as_html, polygon
from tests.support.browser import PHONE, browser  # noqa: F401
from tests.support.seasons import in_mirage, outcome, phase0

MARKUP = "<img src=x>&amp;{{7*7}}"


async def test_the_page_fits_a_phone_fetches_nothing_and_keeps_names_as_text(browser, tmp_path):  # noqa: F811
    points = {name: dict.fromkeys(EVENTS, len(name)) for name in (MARKUP, "W" * 32, "Max")}
    outcomes = [*phase0(events=EVENTS, Max=80, A=40, B=40, Oma=70), outcome(5, points)]
    path = tmp_path / "report.html"
    path.write_bytes(as_html(report_of(outcomes)))
    page = await browser.open(path.as_uri(), PHONE)
    names = await page.locator(".standings .who b").all_text_contents()
    assert (names[:2], names[-1]) == (["Oma", "Max"], MARKUP)
    oma = [f"{one.results.standings[3].total:.1f}" for one in outcomes[:4]]
    assert await page.locator(".totals td:nth-of-type(1)").all_inner_texts() == [*oma, "–"]
    assert "more tournament" in await page.inner_text("#standings .gaps")
    assert await page.locator("img, script, [src], link[rel=stylesheet]").count() == 0
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    strip = page.locator(".standings .strip").first
    whole, dot = await strip.bounding_box(), await strip.locator(".mean").bounding_box()
    zero, full = [
        (await line.bounding_box())["x"] for line in (await strip.locator(".grid").all())[::6]
    ]
    assert whole["width"] > 300
    assert (dot["x"] + dot["width"] / 2 - zero) / (full - zero) == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize(
    "points",
    [
        {"Ann": [50]},
        {"Ann": [0, 0, 0], "Bo": [0, 0, 0]},
        {"Max": [50, None], "A": [None, 1], "B": [None, 2], "Oma": [None, 60]},
        {f"P{n}": [n, 2 * n, 50] for n in range(12)},
    ],
)
def test_thin_or_crowded_seasons_have_a_page(points):
    page = as_html(in_mirage(**points)).decode().partition("</style>")[2]
    assert all(f"<bdi>{name}</bdi>" in page for name in points)
    assert not any(word in page for word in ("None", "nan", "Rehearsal"))
    assert page.count(">minus<") <= 11


def test_a_rehearsal_is_labelled_in_the_title_and_in_every_section():
    page = as_html(report_of([outcome(1, {"Ann": {"mirage": 1}}, purpose="demo")])).decode()
    head, *sections = page.split("<section")
    assert "<title>Rehearsal with scripted bots" in head
    assert [">Rehearsal<" in section for section in sections] == [True] * 5


def test_a_scale_holds_every_interval():
    (gap,) = in_mirage(Ann=[100, 0, 90], Bo=[0, 100, 0]).total.gaps
    scale = around_zero([gap])
    assert scale.low <= gap.interval[0] < gap.interval[1] <= scale.high


def test_an_event_that_was_not_played_is_not_drawn_as_zero():
    assert polygon([100, 50, None, 10]) == "0.0,-100.0 50.0,-0.0 -10.0,0.0"


def test_the_report_needs_no_web_server_and_no_scipy():
    code = "import sys, arena.cli.report; print({'aiohttp', 'scipy', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
