"""The whole book on one page, gathered from the built pages, with the solutions at the end."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bs4 import Tag
from sphinx.application import Sphinx

from rolltwice_book import pictures, theme
from rolltwice_book.passages import built

PAGE = "chapters/print"
# This page is nothing but controls.
LEFT_OUT = ("chapters/playground",)
NOT_ON_PAPER = "form, button, textarea, input, script, noscript, .screen-only, .hide, .tag_scratch"


def _flatten_explorers(article: Tag) -> None:
    for explorer in article.select(".explorer"):
        kept = explorer.select(".explorer-title, .chart-wide svg, .explorer-sentence")
        explorer.clear()
        explorer.extend(kept)
        explorer.attrs = {"id": explorer["id"], "class": "printed-explorer mathjax_ignore"}


def _join_addresses(article: Tag, name: str, names: list[str]) -> None:
    """Make the page's ids its own, and turn links between pages into links within the book."""
    for tag in article.select("[id]"):
        if not tag.find_parent("svg"):
            tag["id"] = f"{name}-{tag['id']}"
    for link in article.select("a[href]"):
        address = urlsplit(str(link["href"]))
        target = Path(address.path).stem or name
        if not address.scheme and not address.query and target in names:
            link["href"] = f"#{target}-{address.fragment}".removesuffix("-")


def _take_answers(article: Tag, name: str) -> Iterator[str]:
    """Remove the folded hints, solutions and answers, and give each under its question's name."""
    for count, check in enumerate(article.select(".block.check"), 1):
        assert check.strong
        check.strong.string = f"Check {count}."
    for place, fold in enumerate(article.select("details")):
        question = fold.find_previous(class_="block")
        assert question and question.strong and fold.summary
        kind = fold.summary.extract().get_text()
        called = question.strong.get_text().removesuffix(".")
        anchor = question.attrs.setdefault("id", f"{name}-question-{place}")
        heading = f'<h3><a href="#{anchor}">{escape(called)}</a>: {escape(kind.lower())}</h3>'
        yield heading + fold.extract().decode_contents()


def whole_book(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    listed = [entry for _, part in theme.parts(app) for entry in part if entry.page not in LEFT_OUT]
    pages = [app.config.root_doc, *(entry.page for entry in listed)]
    names = [Path(page).name for page in pages]
    leaves, answers = [], []
    for page, name in zip(pages, names):
        article = built(app, page)
        _flatten_explorers(article)
        for tag in article.select(NOT_ON_PAPER):
            tag.extract()
        _join_addresses(article, name, names)
        if found := "".join(_take_answers(article, name)):
            answers.append(f"<h2>{escape(app.env.titles[page].astext())}</h2>{found}")
        die = pictures.die(theme.chapter_number(page))
        leaves.append(
            f'<div class="printed-page" id="{name}">{die}{article.decode_contents()}</div>'
        )
    context = {"title": "The whole book", "leaves": leaves, "answers": answers, "listed": listed}
    yield PAGE, context, "print.html"


def setup(app: Sphinx) -> None:
    app.connect("html-collect-pages", whole_book)
