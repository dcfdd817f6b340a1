"""What a reader sets is never lost, and a link never stands for anything but its own settings."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from rolltwice import explorers

from .explorer_pages import assert_shows, find, live, opened, press


def copied(box):
    press(box, "Copy link")
    expect(box.locator(".explorer-link")).to_be_visible()
    return box.locator(".explorer-link").input_value()


def test_a_shared_link_restores_the_settings(watched, site):
    box = live(opened(watched, site))
    box.get_by_label("Sides").fill("100")
    expect(box.get_by_label("Target", exact=True)).to_have_attribute("max", "100")
    box.get_by_label("Target", exact=True).fill("77")
    link = copied(box)
    watched.goto("about:blank")
    watched.goto(link)
    expect(box).to_be_in_viewport()
    assert_shows(box, explorers.advantage_odds, {"sides": "100", "target": "77"})
    expect(box.get_by_label("Target", exact=True)).to_have_value("77")


def test_both_explorers_outlast_a_reload_at_once_and_going_back(watched, site):
    def assert_kept(target):
        assert_shows(find(watched, "advantage_odds"), explorers.advantage_odds, {"target": target})
        assert_shows(find(watched, "advantage_worth"), explorers.advantage_worth, {"rolls": "3"})

    odds = opened(watched, site, "advantage_worth").page.locator("#explorer-advantage_odds")
    odds.get_by_label("Target", exact=True).press("ArrowRight")
    find(watched, "advantage_worth").get_by_label("Rolls").press("ArrowRight")
    watched.reload()
    assert_kept("12")
    watched.locator("article h2 a.headerlink").first.click()
    odds.get_by_label("Target", exact=True).press("ArrowRight")
    watched.go_back()
    expect(watched).to_have_url(re.compile("target=13"))
    assert_kept("13")
    watched.goto(f"{site}/chapters/sources.html")
    watched.go_back()
    assert_kept("13")


@pytest.mark.parametrize("leave", ["location.reload()", "location.href = 'sources.html'"])
def test_typing_outlasts_leaving_before_the_address_has_it(watched, site, leave):
    field = live(opened(watched, site, "calculator")).get_by_label("Target", exact=True)
    typing = "f.value = 9; f.dispatchEvent(new Event('input', { bubbles: true }))"
    with watched.expect_navigation():
        field.evaluate(f"(f) => {{ {typing}; {leave} }}")
    if "sources" in leave:
        watched.go_back()
    assert_shows(find(watched, "calculator"), explorers.calculator, {"target": "9"})
    expect(watched).to_have_url(re.compile("target=9"))
    assert_shows(live(opened(watched, site, "calculator")), explorers.calculator, {})


def test_a_game_outlasts_a_reload_a_press_while_loading_and_a_nudge(page, site, held):
    box = opened(page, site, "double_dice")
    press(box, "Roll", "Cash")
    page.reload()
    press(box, "Cash")
    held.release()
    assert_shows(box, explorers.double_dice, {"pressed": "rcc"})
    box.get_by_label("Moves").press("ArrowLeft")
    assert_shows(box, explorers.double_dice, {"pressed": "rcc", "moves": "99"})
    press(box, "New game", "Undo")
    find(page, "thresholds").get_by_label("Moves").press("ArrowLeft")
    page.reload()
    assert_shows(
        find(page, "double_dice"), explorers.double_dice, {"pressed": "rcc", "moves": "99"}
    )


def test_a_first_format_game_opens_and_plays_on(watched, site):
    query = "?game=3&explorer=double_dice&pressed=rc&moves=50&v=1&utm_source=forum"
    box = opened(watched, site, "double_dice", query)
    press(box, "Roll")
    assert_shows(box, explorers.double_dice, {"pressed": "rcr", "moves": "50", "game": "3"})


def test_a_csv_asked_for_while_a_link_loads_holds_the_links_rolls(page, site, held):
    query = "explorer=calculator&rolls=3d4&question=exactly&target=7&v=1"
    box = opened(page, site, "calculator", f"?{query}")
    with page.expect_download(timeout=60_000) as download:
        press(box, "Download CSV")
        held.release()
    request = {"kind": "csv", "settings": explorers.calculator.open(query)}
    text = download.value.path().read_bytes().decode("utf-8-sig")
    assert text == explorers.calculator.answer(request)["csv"] and "3d4" in text


@pytest.mark.parametrize("query", ["advantage_odds&target=5&sides=%3Cb%3E&rolls=2&v=1", "advan"])
def test_a_damaged_link_gives_the_defaults_and_says_so_until_a_move(watched, site, query):
    box = live(opened(watched, site, query=f"?explorer={query}"))
    expect(box).to_contain_text("the defaults are shown")
    assert_shows(box, explorers.advantage_odds, {})
    expect(box.get_by_label("Sides")).to_have_value("20")
    box.get_by_label("Sides").press("ArrowLeft")
    expect(box).not_to_contain_text("the defaults are shown")


def test_a_link_that_is_copied_opens(watched, site):
    box = live(opened(watched, site, "thresholds"))
    field, long = box.get_by_label("Roll", exact=True), "d6" + "+1" * 1000
    field.fill("é" * 1900)
    press(box, "Copy link")
    expect(box).to_contain_text("too much text for a link")
    assert urlencode({"roll": "é"}) not in watched.url
    watched.reload()
    expect(field).to_have_value("é" * 1900)
    field.fill(long)
    link = copied(box)
    watched.goto("about:blank")
    watched.goto(link)
    expect(box).to_contain_text("at most 2,000 characters")
    expect(field).to_have_value(long)
    expect(box.locator(".explorer-chart")).to_be_hidden()
