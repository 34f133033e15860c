import asyncio

from arena.scoring import JUDGES
from tests.support.browser import PHONE
from tests.support.games import HOUSE_PLAYERS, played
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
    if MARKUP not in cards[2].passages[2].text:
        await page.click("#next")
    assert MARKUP in await page.inner_text(".passage.agent >> nth=0")
    assert await page.locator("img").count() == 0
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    await panel.close()
    await page.keyboard.press("1")
    await shows(page, "#trouble", "came too late")
    await shows(page, "#final", "The result is final")


async def test_a_page_from_before_a_rescore_gives_no_points_that_it_did_not_show(
    panel, links, browser
):
    await panel.record(panel.declaration("1", watched=False, owns_agent=False))
    page = await browser.open(links["1"])
    await page.fill("#comment", "Half right.")
    await page.keyboard.press("Enter")
    marks = panel.sheet.cards()
    await panel.journal.append(*(m.model_copy(update={"levels": m.levels[1:]}) for m in marks))
    await page.keyboard.press("2")
    await page.locator("#saved", has_text="saved").wait_for()
    assert values_of(panel, "1")[0] is None
    await shows(page, "#trouble", "Load the page again")
    await page.reload()
    await shows(page, "#position", "Card 1 of 10")
    await page.keyboard.press("2")
    await shows(page, "#saved", "Saved")
    verdict = panel.verdict("1", next(iter(panel.deck("1").cards.values())))
    assert (verdict.value, verdict.comment) == (4, "Half right.")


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


async def test_the_last_judge_confirms_and_all_learn_that_it_is_final(panel, links, browser):
    for judge in JUDGES[:2]:
        await score_all(panel, judge, 0)
    await panel.record(panel.declaration("3", watched=False, owns_agent=False))
    earlier, page = [await browser.open(links[judge]) for judge in "13"]
    await shows(page, "#position", "Card 1 of 10")
    await page.keyboard.type("2" * 10)
    await shows(page, "#confirm", "Make the result final?")
    assert panel.sheet.provisional

    await page.click("#review-first")
    await page.keyboard.press("4")
    await page.click("#overview summary")
    await page.get_by_label("Card 10, scored").click()
    await page.fill("#comment", "On second thoughts.")
    await page.click("#next")
    await shows(page, "#saved", "Not confirmed yet")
    assert panel.sheet.provisional
    await page.click("#finish")
    for one in (page, earlier):
        await shows(one, "#final", "The result is final")
    assert values_of(panel, "3") == [6, *[2] * 9]
    last = list(panel.deck("3").cards.values())[-1]
    assert panel.verdict("3", last).comment == "On second thoughts."
    await page.reload()
    await shows(page, "#final", "The result is final")


async def test_on_a_phone_a_slip_can_be_undone_and_every_target_fits_a_finger(
    panel, links, browser
):
    page = await browser.open(links["1"], PHONE)
    await page.check("[name=watched][value=Yes]")
    await page.check("[name=owns_agent][value=No]")
    await page.click("#declare")
    await shows(page, "#saved", "Saved")
    await page.reload()
    await page.click("#overview summary")
    boxes = [await one.bounding_box() for one in await page.locator("#overview button").all()]
    assert len(boxes) == 11
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes)
    await page.click("#redeclare")
    assert await page.is_checked("[name=watched][value=Yes]")
    await page.check("[name=watched][value=No]")
    await page.click("#declare")
    await shows(page, "#saved", "Saved")
    assert not panel.sheet.declarations["1"].watched


async def test_on_a_phone_the_key_of_a_long_exchange_is_on_the_first_screen(
    store, judges, links, browser
):
    plan = {"pack": "ranked", "events": ("marathon",)}
    marathon, _ = await asyncio.to_thread(played, HOUSE_PLAYERS[:1], **plan)
    panel = await judges.panel(await store.create(marathon.journal.entries))
    await panel.record(panel.declaration("1", watched=False, owns_agent=False))
    page = await browser.open(links["1"].removesuffix("1") + "2", PHONE)
    await shows(page, "#title", "contradiction")
    key, exchange = [await page.locator(one).bounding_box() for one in ("#key", "#exchange")]
    assert key["y"] + key["height"] < min(exchange["y"], PHONE["height"])
