"""Put explorers and cards on the page, from the data in the notebooks' outputs."""

import json
from html import escape
from importlib import resources
from typing import Any, ClassVar

from docutils import nodes
from myst_nb.core.render import MimeData, load_mime_renders  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from rolltwice.display.charts import VEGA_LITE, Chart, still
from rolltwice.explorers import ALL
from rolltwice.explorers.engine.explorer import MIME_TYPE
from rolltwice_book.blocks import mime_bundles

logger = logging.getLogger(__name__)


class KeepData:
    """A myst-nb renderer that carries our outputs' data into the document, for `make_live`."""

    mime_priority_overrides: ClassVar[list[Any]] = []

    @staticmethod
    def handle_mime(renderer: object, data: MimeData, inline: bool) -> list[nodes.Element] | None:
        ours = data.mime_type in (MIME_TYPE, VEGA_LITE)
        return [nodes.comment("", json.dumps(data.content))] if ours else None


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    # Before Sphinx gathers the images, so that it never copies a stand-in picture.
    app.connect("doctree-read", make_live, priority=300)


def configure(app: Sphinx, config: Config) -> None:
    # myst-nb finds renderers by entry point, which an extension that is not installed cannot have.
    renderers: list[Any] = load_mime_renders()
    if KeepData not in renderers:
        renderers.append(KeepData)
    config.html_static_path.append(str(resources.files("rolltwice.explorers.engine") / "static"))
    for script in ("explorer-charts.js", "explorer-panel.js"):
        app.add_js_file(script, loading_method="defer", priority=400)


def make_live(app: Sphinx, doctree: nodes.document) -> None:
    placed = set()
    for bundle, forms in mime_bundles(doctree):
        if VEGA_LITE in forms:
            card = _card(json.loads(forms[VEGA_LITE].astext()))
            bundle.replace_self(nodes.raw("", card, format="html"))
            continue
        if MIME_TYPE not in forms:
            continue
        about = json.loads(forms[MIME_TYPE].astext())
        if about["name"] not in ALL or about["name"] in placed:
            logger.warning("A page can run only explorers in ALL, once each.", location=bundle)
            continue
        placed.add(about["name"])
        explorer = ALL[about["name"]].starting_at(**about["settings"])
        html = explorer.html(f"explorer-{explorer.name}")
        # The whole cell goes: on the site, the line of code that calls it up is only noise.
        bundle.parent.parent.replace_self(nodes.raw("", html, format="html"))


def _card(chart: Chart) -> str:
    """As the script draws it, with the description as a caption in place of the title."""
    chart.pop("title", None)
    caption = escape(chart.pop("description")).splitlines()
    return (
        f'<div class="roll-card"><div class="card-chart" role="img" '
        f'aria-label="Chart" data-chart="{escape(json.dumps(chart))}">'
        f"{still(chart)}</div>"
        + "".join(f'<p class="card-caption mathjax_ignore">{line}</p>' for line in caption)
        + "</div>"
    )
