"""Each explorer on the page shows what CPython does, and nothing that is not so."""

import json
import re

import chromium
import pytest
from book import SITE
from playwright.sync_api import expect
from tooltips import says, told, traced, variations

from rolltwice import d, disadvantage, explorers
from rolltwice.display.points import middle
from rolltwice.explorers.engine import Buttons, Menu, Slider, Text
from rolltwice.stopping import roll_or_cash

from .explorer_pages import ON_PAGE, assert_shows, find, live, opened, press

TOOLTIP = "#vg-tooltip-element.visible"
POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:"
)
# Points at every mark that has a tooltip, and gives the tooltip's cells and the mark's own place.
HOVER_ALL = """(box) => [...box.querySelectorAll(".explorer-chart .role-mark > *")]
    .filter((mark) => mark.__data__?.tooltip)
    .map((mark) => {
        for (const type of ["pointermove", "mousemove"])
            mark.dispatchEvent(new PointerEvent(type, { bubbles: true }));
        const cells = document.querySelectorAll("#vg-tooltip-element.visible .value");
        const { name, x, y } = mark.__data__.datum;
        return [name, x, y, ...[...cells].map((cell) => cell.textContent).slice(-2)];
    })"""

# Draws some charts in turn in one box, and each afresh in another, and gives what differs.
SWAPPED_AND_FRESH = """async (text) => {
    const chart = (trusted) => {
        const box = document.body.appendChild(document.createElement("div"));
        box.style.width = "600px";
        return new LiveChart(box, Runtime.charts, trusted);
    };
    const looks = ["d", "x2", "y2", "fill", "stroke", "stroke-dasharray"];
    const described = (mark) => {
        const { e, f } = mark.getCTM(), told = mark.__data__?.tooltip;
        const all = [mark.textContent, e, f, told, ...looks.map((k) => mark.getAttribute(k))];
        return JSON.stringify(all);
    };
    const marks = ({ box }) => [...box.querySelectorAll("path, line, text")].map(described);
    const swapped = chart(true), differences = [];
    for (const spec of JSON.parse(text)) {
        const last = swapped.view, fresh = chart(false);
        await swapped.draw(spec);
        if (swapped.view === last) await fresh.draw(spec);
        await new Promise((resolve) => setTimeout(resolve));
        const both = [marks(swapped), marks(fresh)];
        const odd = both.flatMap((own, i) => own.filter((mark) => !both[1 - i].includes(mark)));
        if (fresh.view) differences.push(odd);
        fresh.box.remove();
    }
    return differences;
}"""


def move(box, control, setting):
    """Use a control as a reader would, and return its new setting."""
    field = box.get_by_label(control.label, exact=True)
    if isinstance(control, Slider):
        # Downward, so that no cap is in the way.
        place = control.values.index(int(setting))
        field.press("ArrowLeft" if place else "ArrowRight")
        return str(control.values[place - 1 if place else 1])
    if isinstance(control, Menu):
        return field.select_option([key for key in control.options if key != setting][-1])[0]
    if isinstance(control, Buttons):
        letter, words = next(iter(control.options.items()))
        press(box, words, words)
        return setting + 2 * letter
    if isinstance(control, Text):
        field.fill(setting := "4d6kh3" if re.search(r"d\d", setting) else "3")
    return setting


def assert_tooltips_are_true(box, explorer, settings):
    view, traces = traced(explorer, settings)
    if view.chart:
        shown = box.evaluate(HOVER_ALL)
        assert len(shown) == len(told(view)) > 0
        exact = {
            (trace.name, middle(x), float(y)): (x, y) for trace in traces for x, y in trace.points
        }
        for name, *place, x_words, y_words in shown:
            # Floats may differ in their last digit between CPython and the browser.
            x, y = exact.get((name, *place)) or next(
                found for (n, *p), found in exact.items() if n == name and p == pytest.approx(place)
            )
            assert says(x_words, x) and says(y_words, y), (name, x_words, y_words)


def test_every_explorer_is_on_a_page():
    assert {name for names in ON_PAGE.values() for name in names} == set(explorers.ALL)


@pytest.mark.parametrize("name", ON_PAGE)
def test_every_control_and_tooltip_gives_cpythons_answer(watched, site, name):
    watched.goto(f"{site}/chapters/{name}.html")
    for explorer in map(explorers.ALL.get, ON_PAGE[name]):
        box = live(find(watched, explorer.name))
        settings = box.evaluate("(box) => JSON.parse(box.dataset.start).settings")
        assert_tooltips_are_true(box, explorer, settings)
        for key, control in explorer.controls.items():
            settings[key] = move(box, control, settings[key])
            settings = dict(assert_shows(box, explorer, settings).settings)
        assert_tooltips_are_true(box, explorer, settings)


@pytest.mark.parametrize("name", ["calculator", "double_dice", "mechanics", "whole_hands"])
def test_a_chart_that_is_swapped_is_as_if_drawn_afresh(watched, site, name):
    explorer = explorers.ALL[name]
    # Vega's fitting can differ by a pixel with what it drew before.
    unfitted = {"autosize": "none", "padding": 60}
    charts = [explorer.view(settings).chart | unfitted for settings in variations(explorer)]
    watched.goto(f"{site}/chapters/sources.html")
    assert watched.evaluate(SWAPPED_AND_FRESH, json.dumps(charts)) == [[]] * (len(charts) - 1)


def test_both_ends_of_each_step_give_its_threshold(watched, site):
    box, game = live(opened(watched, site, "thresholds")), roll_or_cash(disadvantage(d(20)), 100)
    box.locator(".explorer-chart").scroll_into_view_if_needed()
    for tread in box.locator(".mark-rule.role-mark line").all():
        x, y, width, height = tread.evaluate(
            "(t) => ['x', 'y', 'width', 'height'].map((k) => t.getBoundingClientRect()[k])"
        )
        for end in (x + 2, x + width - 2):
            watched.mouse.move(end, y + height / 2)
            words = watched.locator(f"{TOOLTIP} .value").all_text_contents()
            *ends, keep = map(int, re.findall(r"\d+", " ".join(words)))
            assert {game.threshold(left) for left in range(ends[0], ends[-1] + 1)} == {keep}
    expect(box.get_by_role("row").nth(1)).to_have_text(re.compile(r"70 to 99\s*15"))


def test_a_grouped_bar_names_its_range(watched, site):
    box = live(opened(watched, site, "dice_sums", "?explorer=dice_sums&dice=30&sides=20&v=1"))
    box.locator(".mark-rect.role-mark path").nth(30).hover()
    words = watched.locator(f"{TOOLTIP} .value")
    expect(words.first).to_contain_text(" to ")
    first, last = map(int, words.first.text_content().split(" to "))
    chance = sum((30 @ d(20)).chance(k) for k in range(first, last + 1))
    expect(words.last).to_have_text(f"≈ {float(chance):.2%}")


def test_a_chart_goes_or_dims_when_it_is_not_the_rolls(watched, site):
    box = live(opened(watched, site, "thresholds"))
    chart = box.locator(".explorer-chart")
    box.get_by_label("Roll", exact=True).fill("1d6/2*2")
    expect(box.locator(".explorer-problem")).to_be_visible()
    expect(box.get_by_text("Out of date")).to_be_visible()
    expect(chart).to_have_css("opacity", "0.25")
    box.locator(".explorer-offers button").first.click()
    expect(box).to_contain_text("Read as: (1d6 divided by 2)")
    expect(box.get_by_label("Roll", exact=True)).to_be_focused()
    box.get_by_label("Roll", exact=True).fill("d6-10")
    expect(box).to_contain_text("never cash")
    expect(chart).to_be_hidden()
    press(box, "3d6")
    assert_shows(box, explorers.thresholds, {"roll": "3d6"})
    expect(chart).to_be_visible()
    expect(chart).to_have_css("opacity", "1")


def test_python_waits_until_an_explorer_is_near(watched, site):
    watched.goto(f"{site}/chapters/02-advantage.html", wait_until="networkidle")
    assert watched.workers == []
    live(watched.locator(".explorer").first)
    assert len(watched.workers) == 1


def test_while_python_loads_only_a_move_dims_the_chart_and_the_last_wins(page, site, held):
    box = opened(page, site)
    expect(box.locator(".explorer-status")).to_have_text("Loading Python…")
    page.wait_for_function("document.getAnimations().length === 0")
    expect(box.locator(".explorer-chart")).to_have_css("opacity", "1")
    expect(box.locator(".explorer-veil")).to_be_hidden()
    for target in range(2, 18):
        box.get_by_label("Target", exact=True).fill(str(target))
    expect(box.locator(".explorer-chart")).to_have_css("opacity", "0.25")
    held.release()
    assert_shows(box, explorers.advantage_odds, {"target": "17"})


@pytest.mark.parametrize("file", ["worker.js*", "*.wasm", "start.bin*", "vega.min.js"])
def test_a_link_never_shows_the_defaults_when_a_load_fails(page, site, file):
    page.context.route(f"**/{file}", lambda route: route.abort())
    box = opened(page, site, query="?explorer=advantage_odds&target=5&sides=8&rolls=3&v=1")
    expect(box.get_by_role("alert")).to_contain_text("did not load")
    expect(box.get_by_role("alert")).to_be_in_viewport()
    expect(box.locator(".explorer-chart")).to_be_hidden()
    expect(box.locator(".explorer-sentence")).to_be_hidden()
    page.context.unroute(f"**/{file}")
    press(box, "Try again")
    assert_shows(box, explorers.advantage_odds, {"target": "5", "sides": "8", "rolls": "3"})
    expect(box.get_by_role("alert")).to_be_hidden()


def test_a_computation_past_its_time_is_stopped(page, site):
    page.clock.install()
    box = live(opened(page, site))
    page.workers[0].evaluate("() => { onmessage = () => { while (true); }; }")
    box.get_by_label("Target", exact=True).fill("4")
    page.clock.fast_forward(11_000)
    expect(box).to_contain_text("was stopped")
    expect(box.locator(".explorer-sentence")).to_have_css("opacity", "0.25")
    box.get_by_label("Target", exact=True).fill("5")
    assert_shows(box, explorers.advantage_odds, {"target": "5"})


def test_a_page_opened_from_a_file_keeps_its_chart_and_says_why_it_is_still(page):
    box = opened(page, SITE.as_uri())
    expect(box).to_contain_text("make serve")
    expect(box.locator(".explorer-chart svg").first).to_be_visible()


def test_charts_need_no_eval(page):
    class Strict(chromium.QuietHandler):
        def end_headers(self):
            self.send_header("Content-Security-Policy", POLICY)
            super().end_headers()

    with chromium.served(Strict) as site:
        box = opened(page, site)
        box.get_by_label("Target", exact=True).fill("5")
        assert_shows(box, explorers.advantage_odds, {"target": "5"})


def test_typed_text_stays_text(watched, site):
    typed = "d4 [<img src=x onerror=alert(1)> $x$ é &v=2#]\n<script>\n-d6 [=1+1]"
    box = live(opened(watched, site, "calculator"))
    box.locator("textarea").fill(typed)
    assert_shows(box, explorers.calculator, {"rolls": typed})
    expect(box.locator(".explorer-problem")).to_contain_text("<script>")
    box.locator("svg .mark-symbol.role-mark path").nth(8).hover(force=True)
    expect(watched.locator(TOOLTIP)).to_contain_text("<img")
    assert watched.locator(":is(.explorer, #vg-tooltip-element) :is(img, script)").count() == 0
    press(box, "Download CSV")
    expect(box).to_contain_text("Mend the problem")
    press(box, "Copy link")
    watched.goto(box.locator(".explorer-link").input_value())
    expect(box.locator("textarea")).to_have_value(typed)


def test_controls_work_by_touch(browser, site):
    with browser.new_context(has_touch=True, viewport={"width": 375, "height": 700}) as context:
        box = live(opened(context.new_page(), site))
        box.get_by_label("Target", exact=True).tap(position={"x": 2, "y": 16})
        assert_shows(box, explorers.advantage_odds, {"target": "1"})


def test_double_dice_shows_its_dice_and_ends(watched, site):
    box = live(opened(watched, site, "double_dice"))
    press(box, "Roll", "Cash")
    expect(box.locator(".explorer-score")).to_have_text(["6 banked", "97 moves left"])
    for face in (16, 6):
        expect(box.get_by_role("img", name=f"a d20 showing {face}")).to_be_visible()
    press(box, "Cash to the end")
    expect(box.locator("button:disabled")).to_have_text(["Roll", "Cash", "Cash to the end"])
    expect(box.get_by_role("button", name="Undo")).to_be_focused()
    press(box, "Undo")
    expect(box.locator("button:disabled")).to_have_count(0)


def test_thrown_dice_land_on_their_dots_unless_motion_is_reduced(watched, site):
    box = live(opened(watched, site, "simulation"))
    watched.evaluate("""() => {
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...parts) {
            const animation = animate.apply(this, parts);
            animation.pause();
            animation.currentTime = 0.75 * parts[1].duration + parts[1].delay;
            return animation;
        };
    }""")
    press(box, "Throw 1")
    expect(box.locator(".explorer-falling")).to_have_count(1)

    def centre(thing):
        place = thing.bounding_box()
        return place["x"] + place["width"] / 2, place["y"] + place["height"] / 2

    dot = box.locator(".mark-symbol.role-mark path").last
    assert centre(box.locator(".explorer-falling")) == pytest.approx(centre(dot), abs=3)
    watched.emulate_media(reduced_motion="reduce")
    press(box, "Throw 10")
    assert_shows(box, explorers.simulation, {"throws": "21"})
    expect(box.locator(".explorer-falling")).to_have_count(0)


def test_a_built_card_gains_tooltips_when_pointed_at(watched, site):
    watched.goto(f"{site}/chapters/01-one-die.html")
    card = watched.locator(".card-chart").first
    card.hover()
    card.locator(".vega-embed .mark-rect.role-mark path").first.hover()
    expect(watched.locator(f"{TOOLTIP} .value").last).to_have_text(re.compile(r"% \(1/\d+\)"))


def test_a_cells_chart_cannot_add_a_field_a_link_or_an_image(page, site):
    opened(page, site)
    spec = {
        "description": "<img src=x>",
        "usermeta": {"embedOptions": {"actions": True}},
        "params": [{"name": "p", "bind": {"input": "text"}}],
        "data": {"values": [{"image": "x.png"}]},
        "mark": {"type": "circle", "href": "x.html", "tooltip": {"content": "data"}},
    }
    page.evaluate(
        """(spec) => Charts.card(document.querySelector("h1"), spec)""", spec | {"height": 50}
    )
    page.locator("h1 .role-mark path").hover()
    expect(page.locator(TOOLTIP)).to_contain_text("x.png")
    assert page.locator(":is(h1, #vg-tooltip-element) :is(img, image, a, input)").count() == 0
