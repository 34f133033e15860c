"""Real Chromium, driven by Playwright. A test asks for the fixture `browser`."""

import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

# The headless shell is the same engine without a window's toolbars, and opens a page in a fifth
# of the time.
NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
DESKTOP = {"width": 1360, "height": 900}
PHONE = {"width": 390, "height": 844}
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


class Browser:
    def __init__(self, chromium):
        self._chromium = chromium
        self.errors = []  # uncaught exceptions, and whatever a page's security policy refused

    async def open(self, url, viewport=DESKTOP, **options):
        """A page in a profile of its own. The options are those of Playwright's `new_context`."""
        options = {"viewport": viewport, "reduced_motion": "reduce", **options}
        context = await self._chromium.new_context(**options)
        context.set_default_timeout(20_000)
        page = await context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("console", self._note_refusal)
        await page.goto(url)
        return page

    def _note_refusal(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


@asynccontextmanager
async def launched():
    async with async_playwright() as playwright:
        # Playwright adds --no-sandbox itself.
        chromium = await playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        try:
            yield chromium
        finally:
            await chromium.close()


@pytest.fixture(scope="session")
async def chromium():
    if CHROMIUM is None:
        pytest.skip("no Chromium or Chrome on PATH; install one to run the browser tests")
    async with launched() as running:
        yield running


@pytest.fixture
async def browser(chromium):
    """Fails the test if a page threw or broke its security policy."""
    yield (running := Browser(chromium))
    for context in chromium.contexts:
        await context.close()
    assert running.errors == []
