// Draws Vega-Lite charts, on the page and in Jupyter. `load` must leave vegaEmbed defined.

class LiveChart {
  // `trusted` says that the charts are the package's own, and not made by a reader's cell.
  constructor(box, load, trusted = false) {
    Object.assign(this, { box, load, trusted, swapped: {}, queue: Promise.resolve() });
    const resized = () => box.clientWidth && this.width !== box.clientWidth;
    new ResizeObserver(() => this.view && resized() && this.draw(this.spec)).observe(box);
  }

  draw(spec) {
    this.spec = spec;
    const drawn = this.queue.then(() => this.paint());
    this.queue = drawn.catch(() => {});
    return drawn;
  }

  async paint() {
    await this.load();
    // A reader's own cell can make a chart, and `usermeta` would override the options below.
    const { datasets = {}, params = [], usermeta, ...rest } = this.spec;
    this.width = this.box.clientWidth || rest.width;
    const frame = { ...rest, width: this.width, background: "transparent" };
    const key = JSON.stringify(frame);
    const swap = (kind, name, value) => {
      const text = JSON.stringify(value);
      if (key === this.key && text !== this.swapped[name]) this.view[kind](name, JSON.parse(text));
      this.swapped[name] = text;
    };
    for (const name in datasets) swap("data", name, datasets[name]);
    for (const { name, value } of params) swap("signal", name, value);
    if (key === this.key) return this.view.runAsync();
    this.key = undefined;
    // The old chart stays until the new one is whole.
    const holder = document.createElement("div");
    const { view } = await vegaEmbed(holder, { ...frame, datasets, params }, this.options());
    this.view?.finalize();
    this.box.replaceChildren(holder);
    this.box.style.height = `${frame.height}px`;
    Object.assign(this, { view, key });
  }

  // Expressions are quicker compiled, but a page's content policy may forbid that.
  compiles() {
    try {
      return this.trusted && Function("return true")();
    } catch {
      return (this.trusted = false);
    }
  }

  options() {
    const refuse = () => Promise.reject(new Error("A chart cannot load or link to anything."));
    const row = ([name, value], text) => `<tr><td class="key">${text(name)}</td><td class="value">${text(value)}</td></tr>`;
    const formatTooltip = (tip, text) =>
      tip instanceof Object ? `<table>${Object.entries(tip).map((pair) => row(pair, text)).join("")}</table>` : text(tip);
    return {
      mode: "vega-lite",
      renderer: "svg",
      actions: false,
      defaultStyle: false,
      ast: !this.compiles(),
      loader: { load: refuse, sanitize: refuse },
      patch: (spec) => JSON.parse(JSON.stringify(spec, (key, value) => (key === "bind" ? undefined : value))),
      tooltip: { formatTooltip },
    };
  }

  // Where a point of the chart is on the screen.
  place(x, y) {
    const { e: left, f: top } = this.box.querySelector("svg > g").getScreenCTM();
    return [left + this.view.scale("x")(x), top + this.view.scale("y")(y)];
  }
}
