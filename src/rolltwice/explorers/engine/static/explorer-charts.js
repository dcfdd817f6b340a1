// Draws Vega-Lite charts, on the page and in Jupyter. `load` must leave vegaEmbed defined.

class LiveChart {
  // `trusted` says that the charts are the package's own, and not made by a reader's cell.
  constructor(box, load, trusted = false) {
    Object.assign(this, { box, load, trusted, queue: Promise.resolve() });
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
    // A tooltip left open would speak of the last chart.
    if (this.view && this.box.matches(":hover")) this.view.tooltip()();
    // A reader's own cell can make a chart, and `usermeta` would override the options below.
    const { datasets = {}, params = [], usermeta, ...rest } = this.spec;
    this.width = this.box.clientWidth || rest.width;
    const frame = { ...rest, width: this.width, background: "transparent" };
    const key = JSON.stringify(frame);
    const before = this.texts;
    const values = [...Object.entries(datasets), ...params.map(({ name, value }) => [name, value])];
    this.texts = Object.fromEntries(values.map(([name, value]) => [name, JSON.stringify(value)]));
    if (key === this.key) {
      const changed = Object.keys(this.texts).filter((name) => this.texts[name] !== before[name]);
      for (const name of changed) this.view[name in datasets ? "data" : "signal"](name, JSON.parse(this.texts[name]));
      // Only "enter" measures a legend's entries again.
      return this.view.runAsync(changed.includes("names") ? "enter" : undefined);
    }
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
