// One explorer, on the page or in Jupyter. Its one state is `settings`. The controls are drawn from
// that, and Python turns it into everything else. There is no mathematics here.
//
// The host gives ask(request), charts(), changed(), perhaps prepare(), and words for the
// first wait and for later ones: `waiting` and `working`. The root's data-result says how the result
// on show stands to the settings: current, stale, refused, or unrelated (a link is still to open).

class ExplorerPanel {
  // Half-typed notation is usually wrong, so a complaint waits for a pause.
  static TYPING_PAUSE = 600;
  static BAD_LINK = "This link’s settings could not be read, so the defaults are shown.";

  constructor(root, host) {
    const { name, version, settings, caps } = JSON.parse(root.dataset.start);
    Object.assign(this, { root, host, name, version, settings, caps, defaults: settings });
    this.fields = [...root.querySelectorAll("form [name]")];
    this.chart = new LiveChart(this.part("chart"), host.charts, true);
    this.written = new WeakMap();
    root.querySelector("form").onsubmit = (event) => event.preventDefault();
    root.addEventListener("input", ({ target }) => {
      if (target.name) this.set({ [target.name]: this.read(target) }, target);
    });
    root.addEventListener("click", ({ target }) => {
      const { set, press } = target.dataset;
      if (set) this.set(JSON.parse(set), target);
      if (!press) return;
      const [control, letter] = JSON.parse(press);
      this.set({ [control]: this.settings[control] + letter }, target);
    });
    this.part("csv")?.addEventListener("click", () => this.download());
    this.showControls();
  }

  part(name) {
    return this.root.querySelector(`.explorer-${name}`);
  }

  read({ dataset, value }) {
    return dataset.values ? JSON.parse(dataset.values)[value] : value;
  }

  showControls() {
    for (const field of this.fields) {
      const { values, captions } = field.dataset;
      const setting = this.settings[field.name];
      // Python holds a slider to its cap. Until it has, the slider must show the setting.
      if (field.name in this.caps) field.max = Math.max(this.caps[field.name], setting);
      if (this.read(field) !== setting) field.value = values ? JSON.parse(values).indexOf(setting) : setting;
      if (field.type !== "range") continue;
      const caption = captions ? JSON.parse(captions)[field.value] : field.value.replace("-", "−");
      field.nextElementSibling.textContent = caption;
      field.setAttribute("aria-valuetext", caption);
    }
  }

  // Every move of the reader's comes through here.
  set(changes, cause) {
    this.settings = { ...this.settings, ...changes };
    this.cause = cause;
    this.part("notice").replaceChildren();
    this.part("link").hidden = true;
    this.showControls();
    if (this.root.dataset.result !== "unrelated") this.root.dataset.result = "stale";
    this.host.changed();
    return this.update();
  }

  // Takes the settings in a link's query. Those of an old format wait, locked, for Python.
  open(query) {
    const given = new URLSearchParams(query);
    const names = Object.keys(this.defaults);
    const usable = given.get("v") === String(this.version) && names.every((name) => given.has(name));
    if (usable) this.settings = Object.fromEntries(names.map((name) => [name, given.get(name)]));
    this.link = { query, usable };
    this.lock(!usable);
    this.showControls();
    this.root.dataset.result = "unrelated";
  }

  lock(locked) {
    for (const group of this.root.querySelectorAll("fieldset")) group.disabled = locked;
  }

  query() {
    if (this.link?.usable === false) return this.link.query;
    return String(new URLSearchParams({ explorer: this.name, ...this.settings, v: this.version }));
  }

  // However many moves come while Python works, one more request covers them all.
  update() {
    this.running ??= this.catchUp().finally(() => (this.running = undefined));
    return this.running;
  }

  async catchUp() {
    const status = this.part("status");
    const started = this.root.dataset.state === "live";
    this.root.dataset.state = started ? "working" : "loading";
    status.textContent = started ? "" : this.host.waiting;
    this.part("veil").textContent = started ? this.host.working : this.host.waiting;
    let asked;
    try {
      if (!this.chart.view) await Promise.all([this.host.prepare?.(), this.redraw()]);
      if (this.link) await this.checkLink();
      do asked = this.settings;
      while (!(await this.show(asked, await this.ask("view"))));
      status.textContent = "";
      this.root.dataset.state = "live";
    } catch (error) {
      // A request that the reader has moved on from is no reason to give up on the next.
      if (asked && asked !== this.settings) return this.catchUp();
      this.fail(error);
    }
  }

  // The chart that came with the markup is drawn again, to fit and to gain its tooltips.
  redraw() {
    const first = JSON.parse(this.root.dataset.chart ?? "null");
    return first && this.chart.draw(first);
  }

  async checkLink() {
    const { settings, refused } = await this.ask("link", { query: this.link.query });
    if (refused || !this.link.usable) this.settings = settings ?? this.defaults;
    if (refused) this.part("notice").textContent = ExplorerPanel.BAD_LINK;
    this.link = undefined;
    this.lock(false);
  }

  ask(kind, more) {
    return this.host.ask({ name: this.name, kind, settings: this.settings, ...more });
  }

  fail({ message }) {
    const retry = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
    retry.onclick = () => {
      this.part("notice").replaceChildren();
      this.update();
    };
    this.part("notice").replaceChildren(`${message} `, retry);
    this.part("status").textContent = "";
    this.part("veil").textContent = "No result for these settings";
    this.root.dataset.state = "failed";
  }

  // Shows Python's reply, and says whether the settings that it answers are still the reader's.
  async show(asked, { chart, troubled, parts, disabled, settings, caps }) {
    if (chart) await this.chart.draw(chart);
    clearTimeout(this.complaint);
    const typing = ["text", "textarea"].includes(this.cause?.type);
    const wait = troubled && typing && !this.part("problem");
    const complaints = (name) => wait && /^(problems|beside)/.test(name);
    this.fill(parts, (name) => !complaints(name));
    if (wait) this.complaint = setTimeout(() => this.fill(parts, complaints), ExplorerPanel.TYPING_PAUSE);
    // A refusal leaves the last chart, dimmed, unless that was never the reader's.
    const stage = this.part("stage");
    stage.hidden = !chart && (!troubled || stage.hidden || this.root.dataset.result === "unrelated");
    this.root.dataset.result = chart ? "current" : "refused";
    if (asked !== this.settings) {
      // The style is read to restart the wait before dimming: a drag is always one reply behind.
      getComputedStyle(this.part("chart")).opacity;
      this.root.dataset.result = "stale";
      return false;
    }
    Object.assign(this, { settings, caps });
    this.part("veil").textContent = "Out of date";
    this.showControls();
    this.host.changed();
    this.disable(disabled);
    if (chart && this.cause?.dataset.press) this.throwDice();
    this.cause = undefined;
    return true;
  }

  fill(parts, wanted) {
    for (const place of this.root.querySelectorAll("[data-part]")) {
      if (!wanted(place.dataset.part)) continue;
      const summaries = () => [...place.querySelectorAll("summary")];
      const open = summaries().map((summary) => summary.parentNode.open);
      const focused = place.contains(document.activeElement);
      this.write(place, parts[place.dataset.part] ?? "");
      summaries().forEach((summary, index) => (summary.parentNode.open = open[index]));
      if (focused && !place.contains(document.activeElement)) place.parentNode.querySelector("[name]")?.focus({ preventScroll: true });
    }
  }

  // Replaces only the pieces that differ, since a table is slow to lay out. Python has escaped all the text.
  write(place, html) {
    const pieces = [...Object.assign(document.createElement("template"), { innerHTML: html }).content.childNodes];
    pieces.forEach((piece, index) => {
      const [old, source] = [place.childNodes[index], piece.outerHTML ?? piece.data];
      if (this.written.get(old) === source) return;
      this.written.set(piece, source);
      if (old) old.replaceWith(piece);
      else place.append(piece);
    });
    while (place.childNodes.length > pieces.length) place.lastChild.remove();
  }

  disable(letters) {
    const buttons = [...this.root.querySelectorAll("[data-press]")];
    const focused = buttons.find((button) => button === document.activeElement);
    for (const button of buttons) button.disabled = letters.includes(JSON.parse(button.dataset.press)[1]);
    if (focused?.disabled) buttons.find(({ disabled }) => !disabled)?.focus({ preventScroll: true });
  }

  // A copy of each new die tumbles from the tray to its place in the chart.
  throwDice() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.root.querySelectorAll("[data-lands]").forEach((die, index) => {
      const copy = die.firstElementChild.cloneNode(true);
      const { x, y, width, height } = die.getBoundingClientRect();
      const [toX, toY] = this.chart.place(...JSON.parse(die.dataset.lands));
      const there = `${toX - x - width / 2}px ${toY - y - height / 2}px`;
      const size = 22 / width;
      const path = [
        { translate: "0 0", rotate: "0turn", scale: 1, opacity: 1, easing: "ease-in" },
        { translate: there, rotate: "1turn", scale: size, opacity: 1, offset: 0.65 },
        { translate: there, rotate: "1turn", scale: size, opacity: 1, offset: 0.85 },
        { translate: there, rotate: "1turn", scale: 0, opacity: 0 },
      ];
      copy.classList.add("explorer-falling");
      copy.setAttribute("aria-hidden", "true");
      die.append(copy);
      copy.animate(path, { duration: 900, delay: 60 * index, fill: "both" }).onfinish = () => copy.remove();
    });
  }

  async download() {
    await this.update();
    if (this.root.dataset.state !== "live") return;
    try {
      const { csv, refused } = await this.ask("csv");
      if (refused) return void (this.part("status").textContent = refused);
      // Without the byte-order mark, Excel misreads any label that is not ASCII.
      const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
      Object.assign(document.createElement("a"), { href, download: "rolls.csv" }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      this.fail(error);
    }
  }
}
