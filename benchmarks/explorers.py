"""How quickly the explorers answer: on the built site, and in JupyterLab beside `interact`.

To time only some, name them: `python -m benchmarks.explorers calculator luck`.
"""

import json
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import median

import nbformat
from playwright.sync_api import Browser, Locator

from benchmarks.hosting import site_and_browser, until
from benchmarks.timing import headings, row
from rolltwice.explorers import ALL
from rolltwice.explorers.engine.controls import Control, Menu, Slider, Text
from tools import chromium

# An explorer writes its sentence once its chart is drawn.
LAB_REPAINT = """(area, key) => new Promise((resolve) => {
    const drawn = () =>
        area.querySelector(".explorer-sentence, .jp-RenderedImage img")?.outerHTML;
    const before = drawn(), started = performance.now();
    new MutationObserver((_, watcher) => {
        if (!drawn() || drawn() === before) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
    }).observe(area, { childList: true, subtree: true });
    const theirs = area.querySelector(".noUi-handle"), ours = area.querySelector("[type=range]");
    theirs?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    ours?.stepUp(key === "ArrowRight" ? 1 : -1);
    ours?.dispatchEvent(new Event("input", { bubbles: true }));
})"""
OURS = "from rolltwice import explorers\nexplorers.advantage_odds"
INTERACT = """
import matplotlib.pyplot as plt
from ipywidgets import interact
from rolltwice import advantage, d, disadvantage

@interact(target=(1, 20))
def draw(target=11):
    for name, roll in dict(A=advantage(d(20)), plain=d(20), D=disadvantage(d(20))).items():
        plt.plot(range(1, 21), [float(roll.at_least(k)) for k in range(1, 21)], "o-", label=name)
    plt.axvline(target)
    plt.legend()
    plt.show()
"""
LARGE_TEXT = {"target": ["300"], "rolls": ["100d6\n30d20\n40d20kh20"], "roll": ["d100", "10d10"]}


def _settings(name: str, control: Control) -> tuple[list[str], list[str]]:
    """Some everyday settings of a control, and its extremes, ending on the heaviest."""
    if isinstance(control, Slider):
        place = control.values.index(control.default)
        near = control.values[max(0, place - 3) : place + 4]
        return [str(n) for n in near], [str(control.values[0]), str(control.values[-1])]
    if isinstance(control, Menu):
        return list(control.options), list(control.options)
    if isinstance(control, Text):
        examples = [one[name] for one in control.examples.values() if name in one]
        return examples, LARGE_TEXT.get(name, [])
    return [], []


def _move(box: Locator, name: str, value: str) -> float:
    action = """const [name, value] = ARGUMENTS, field = box.querySelector(`[name=${name}]`);
        const { values } = field.dataset;
        field.value = values ? JSON.parse(values).indexOf(value) : value;
        field.dispatchEvent(new Event("input", { bubbles: true }));"""
    return until(box, action.replace("ARGUMENTS", json.dumps([name, value])), "live failed")


def _repaints(box: Locator, name: str) -> tuple[list[float], list[float]]:
    usual, extreme = [], []
    controls = {
        k: one for k, one in ALL[name].controls.items() if isinstance(one, Slider | Menu | Text)
    }
    for key, control in controls.items():
        usual += [
            _move(box, key, value) for value in [*_settings(key, control)[0], str(control.default)]
        ]
    for _ in range(7 if box.locator("[data-press]").count() else 0):
        usual.append(until(box, "box.querySelector('[data-press]:enabled').click()", "live failed"))
    # Each control is left at its extreme, and the second round starts with all of them there.
    for key, control in 2 * list(controls.items()):
        extreme += [_move(box, key, value) for value in _settings(key, control)[1]]
    return usual, extreme or usual


def _site(browser: Browser, site: str, names: Iterable[str] = ALL) -> None:
    headings("explorer", "median ms", "slowest extreme ms")
    everything, waiting = [], dict.fromkeys(names)
    page = browser.new_page()
    for path in sorted((chromium.BUILD / "html/chapters").glob("*.html")):
        html = path.read_text("utf-8")
        for name in [name for name in waiting if f'id="explorer-{name}"' in html]:
            del waiting[name]
            if path.name not in page.url:
                page.goto(f"{site}/chapters/{path.name}")
                page.wait_for_selector("article.fitted")
            box = page.locator(f"#explorer-{name}")
            box.scroll_into_view_if_needed()
            page.wait_for_selector(f"#explorer-{name}[data-state=live]")
            usual, extreme = _repaints(box, name)
            row(name, round(median(usual)), round(max(extreme)))
            everything += usual
    page.close()
    print(f"\nMedian of all {len(everything)} moves: {median(everything):.0f} ms.\n")


def _jupyter(browser: Browser) -> None:
    headings("the advantage_odds chart in JupyterLab", "median ms")
    for name, code in {"our widgets": OURS, "`interact` with matplotlib": INTERACT}.items():
        with tempfile.TemporaryDirectory() as folder, chromium.jupyter_lab(Path(folder)) as address:
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, Path(folder, "timed.ipynb"))
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(address.format("timed.ipynb"))
                chromium.run_all_cells(page)
                area = page.locator(".jp-OutputArea").first
                area.locator("[data-state=live], .jp-RenderedImage img").wait_for()
                times = []
                for key in ["ArrowRight", "ArrowLeft"] * 12:
                    page.wait_for_timeout(300)
                    times.append(area.evaluate(LAB_REPAINT, key))
        row(name, round(median(times)))


def report() -> None:
    with site_and_browser() as (site, browser):
        _site(browser, site)
        _jupyter(browser)


if __name__ == "__main__":
    with site_and_browser() as (site, browser):
        _site(browser, site, sys.argv[1:] or ALL)
