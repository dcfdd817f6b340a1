// Draws what a cell outputs. The code may have come in a stranger's link and can send anything at
// all, so every output is taken as text, as Markdown without HTML or links, or as a chart.

// Python cuts a flood short well before these. They hold if code gets round it.
const MOST_CHARACTERS = 60_000;
const MOST_CHART_CHARACTERS = 2_000_000;
const MOST_PARTS = 150;

function make(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: String(text).slice(0, MOST_CHARACTERS) });
}

// Dollars mark a formula by the rule that Pandoc uses, so that "$3 or $4" is left alone.
function formulas(parser) {
  parser.inline.ruler.before("escape", "formula", (state, silent) => {
    if (state.src[state.pos] !== "$") return false;
    const found = /^\$\$([^$]+)\$\$|^\$(?!\s)([^$]+)(?<!\s)\$(?!\d)/.exec(state.src.slice(state.pos, state.posMax));
    if (!found) return false;
    if (!silent) Object.assign(state.push("formula", "", 0), { content: found[1] ?? found[2], block: Boolean(found[1]) });
    state.pos += found[0].length;
    return true;
  });
  parser.renderer.rules.formula = (tokens, at) =>
    `<span class="formula${tokens[at].block ? " formula-block" : ""}">${parser.utils.escapeHtml(tokens[at].content)}</span>`;
}

async function typeset(box) {
  const spans = box.querySelectorAll(".formula");
  if (!spans.length) return;
  // A page with no formulas of its own comes without MathJax.
  window.MathJax ??= { ...ROLL_TWICE.mathjax.settings, startup: { typeset: false } };
  if (!MathJax.version) await Runtime.script(ROLL_TWICE.mathjax.address);
  await MathJax.startup.promise;
  for (const span of spans) {
    span.replaceChildren(MathJax.tex2chtml(span.textContent, { display: span.matches(".formula-block") }));
  }
  MathJax.startup.document.clear();
  MathJax.startup.document.updateDocument();
}

async function markdown(box, text) {
  const { default: MarkdownIt } = await import(Runtime.address(ROLL_TWICE.markdown));
  const parser = new MarkdownIt({ html: false }).disable(["link", "image", "autolink", "reference"]).use(formulas);
  // A formula's line may begin like an item of a list.
  const joined = text.slice(0, MOST_CHARACTERS).replace(/\$\$[^$]+\$\$/g, (formula) => formula.replaceAll("\n", " "));
  box.innerHTML = parser.render(joined);
  for (const table of box.querySelectorAll("table")) {
    table.className = "table";
    table.before(make("div", "table-box"));
    table.previousSibling.append(table);
  }
  await typeset(box);
}

// In an <img>, a picture can neither run script nor load anything.
function picture(box, svg, alt) {
  box.append(Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt }));
}

// A chart with nothing that could listen to the page, load a file or make a link.
function inert(spec) {
  const constants = (params) => params.filter(({ name }) => name !== "cursor").map(({ name, value }) => ({ name, value }));
  const kept = (key, value) => (key === "params" ? constants(value) : ["url", "href", "cursor"].includes(key) ? undefined : value);
  return JSON.parse(JSON.stringify(spec, kept));
}

async function display(box, data) {
  const plain = String(data["text/plain"] ?? "");
  const chart = Object.keys(data).find((kind) => kind.startsWith("application/vnd.vegalite"));
  const written = data["text/markdown"] ?? data["text/latex"];
  try {
    if (chart) await Charts.card(box, inert(data[chart]));
    else if (data["image/svg+xml"]) picture(box, data["image/svg+xml"], plain);
    else if (written) await markdown(box, String(written));
    else box.append(make("pre", "", plain));
  } catch {
    box.replaceChildren(make("pre", "", plain));
  }
}

function sentence(className, text) {
  const words = make("p", className);
  words.append(...String(text).split("`", 9).map((part, at) => make(at % 2 ? "code" : "span", "", part)));
  return words;
}

function failure({ ename, evalue, lines, advice }, here, goTo) {
  const box = make("div", "runnable-error");
  box.role = "alert";
  for (const { cell, line, code } of lines.slice(0, 9)) {
    const place = make("button", "runnable-place", `Line ${Number(line)}${cell === here ? "" : " of a cell above"}`);
    place.onclick = () => goTo(cell, Number(line));
    box.append(place, make("pre", "", String(code).trim()));
  }
  box.append(make("pre", "runnable-message", evalue ? `${ename}: ${evalue}` : ename));
  if (advice) box.append(sentence("", advice));
  return box;
}

// The outputs of one run. The last result stays on the page until there is something to replace it.
export class Outputs {
  constructor(box, cell, goTo) {
    Object.assign(this, { box, cell, goTo, drawing: [] });
    this.restart();
  }

  restart() {
    Object.assign(this, { isFresh: true, characters: 0, stream: undefined });
  }

  clear() {
    if (this.isFresh) this.box.replaceChildren();
    this.isFresh = false;
  }

  add(json) {
    if (typeof json !== "string" || json.length > MOST_CHART_CHARACTERS) {
      return this.add(JSON.stringify({ output_type: "note", text: "This output is too large to show." }));
    }
    const output = JSON.parse(json);
    if (output.output_type === "clear") return this.restart();
    this.clear();
    if (this.box.childElementCount > MOST_PARTS || this.characters > MOST_CHARACTERS) return;
    if (output.output_type === "stream") {
      this.stream ??= this.box.appendChild(make("pre", ""));
      this.characters += String(output.text).length;
      return this.stream.append(String(output.text).slice(0, MOST_CHARACTERS));
    }
    this.stream = undefined;
    if (output.output_type === "error") {
      this.failed = true;
      this.box.append(failure(output, this.cell, this.goTo));
    } else if (output.output_type === "note") this.box.append(sentence("runnable-note", output.text));
    else this.drawing.push(display(this.box.appendChild(make("div", "runnable-display")), output.data ?? {}));
  }

  finish() {
    this.clear();
    return Promise.all(this.drawing);
  }
}
