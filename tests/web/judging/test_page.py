from tests.support.browser import PHONE
from tests.support.judging import MARKUP, score_all, values_of


async def shows(page, selector, words):
    await page.locator(selector, has_text=words).wait_for()


async def test_a_judge_on_a_phone_loses_no_work(panel, links, browser):
    await panel.record(panel.declaration("1", watched=False, owns_agent=False))
    cards = list(panel.deck("1").cards.values())
    page = await browser.open(links["1"], PHONE, reduced_motion="reduce")

    await page.fill("#comment", "Begun before a reload.")
    await page.reload()
    await page.locator(".level").nth(2).dblclick()
    await shows(page, "#saved", "Saved")
    assert values_of(panel, "1")[:2] == [4, None]
    assert panel.verdict("1", cards[0]).comment == "Begun before a reload."

    await page.context.set_offline(True)
    await page.keyboard.press("4")
    await shows(page, "#trouble", "Not saved yet")
    await page.keyboard.press("ArrowLeft")
    await page.keyboard.press("c")
    await page.keyboard.type("1 slip\n")
    await page.context.set_offline(False)
    await shows(page, "#saved", "Saved")
    verdict = panel.verdict("1", cards[1])
    assert (verdict.value, verdict.comment) == (6, "1 slip")

    await page.reload()
    await shows(page, "#position", "Card 3 of 10")
    if MARKUP not in cards[2].passages[1].text:
        await page.click("#next")
    assert MARKUP in await page.inner_text(".passage.agent")
    assert await page.locator("img").count() == 0
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    await panel.close()
    await page.keyboard.press("1")
    await shows(page, "#trouble", "is closed")
    await shows(page, "#count", "2 of 10 scored")


async def test_two_devices_never_undo_each_other(panel, links, browser):
    await score_all(panel, "1", 0)
    card = next(iter(panel.deck("1").cards.values()))
    laptop, phone = [await browser.open(links["1"]) for _ in range(2)]
    for page in (laptop, phone):
        await page.click("#review")

    await laptop.keyboard.press("4")
    await shows(laptop, "#saved", "Saved")
    await phone.fill("#comment", "From the phone.")
    await shows(phone, "#saved", "Saved")
    verdict = panel.verdict("1", card)
    assert (verdict.value, verdict.comment) == (6, "From the phone.")
    await shows(phone, ".level[aria-pressed=true]", card.levels[3].text)

    await laptop.click("#review")
    async with laptop.expect_response("**/verdict"):
        await laptop.keyboard.press("2")
    verdict = panel.verdict("1", card)
    assert (verdict.value, verdict.comment) == (2, "From the phone.")
