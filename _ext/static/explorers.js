// The host on the page: requests go to Python in a worker, and the address holds what is set.

const Charts = {
  // Draws a roll's card. Its description takes the place of its title, since a caption can wrap.
  async card(element, { title, ...spec }) {
    const make = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
    const box = make("div", "card-chart");
    box.setAttribute("role", "img");
    box.setAttribute("aria-label", "Chart");
    const caption = String(spec.description ?? "").split("\n").map((line) => make("p", "card-caption mathjax_ignore", line));
    const card = make("div", "roll-card");
    card.append(box, ...caption);
    element.replaceChildren(card);
    await new LiveChart(box, () => Runtime.charts()).draw(spec);
  },
};

(() => {
  // Common servers refuse a longer address.
  const LONGEST_LINK = 7000;
  const TOO_LONG = "That is too much text for a link. Shorten it first.";
  const LOADING = "Loading Python…";
  const UNWRITTEN = `roll-twice:unwritten:1:${location.pathname}`;
  let later, latest;

  function address(query, hash) {
    return new URL(`${location.pathname}${query && "?"}${query}${hash}`, location.href).href;
  }

  function movedQueries() {
    const moved = (panel) => panel.link || Object.keys(panel.defaults).some((k) => panel.settings[k] !== panel.defaults[k]);
    return panels.filter(moved).map((panel) => panel.query());
  }

  // The address is the links of all the explorers that have been moved, one after another.
  // One that is too long for that is kept with the page's entry in the history.
  function remember() {
    clearTimeout(later);
    later = undefined;
    const queries = movedQueries();
    const overflow = queries.filter(({ length }) => length >= LONGEST_LINK / queries.length);
    const query = queries.filter((one) => !overflow.includes(one)).join("&");
    const atExplorer = latest && (!location.hash || location.hash.startsWith("#explorer-"));
    const ours = query || location.search.includes("explorer=") ? query : location.search.slice(1);
    const wanted = address(ours, atExplorer ? `#${latest.root.id}` : location.hash);
    if (wanted === location.href && String(overflow) === String(history.state?.overflow ?? [])) return;
    // Browsers ration changes of address, so each is checked again.
    later = setTimeout(remember, 1000);
    try {
      history.replaceState({ ...history.state, overflow }, "", wanted);
    } catch {}
  }

  // A change of address costs a browser as much as a repaint, so it waits for a pause.
  function changed(panel) {
    latest = panel.cause ? panel : latest;
    clearTimeout(later);
    later = setTimeout(remember, 300);
  }

  // If the reader leaves before that pause, the tab keeps what the address lacks.
  addEventListener("pagehide", () => {
    try {
      if (later) sessionStorage.setItem(UNWRITTEN, JSON.stringify({ search: location.search, queries: movedQueries() }));
      else sessionStorage.removeItem(UNWRITTEN);
    } catch {}
  });

  function queriesToOpen() {
    try {
      const { search, queries } = JSON.parse(sessionStorage.getItem(UNWRITTEN));
      const returning = performance.getEntriesByType("navigation")[0].type !== "navigate";
      if (returning && search === location.search) {
        later = setTimeout(remember);
        return queries;
      }
    } catch {}
    // A lone link's parameters may come in any order, as some sites sort them.
    const several = new URLSearchParams(location.search).getAll("explorer").length > 1;
    const queries = several ? location.search.slice(1).split(/&(?=explorer=)/) : [location.search.slice(1)];
    return [...queries, ...(history.state?.overflow ?? [])];
  }

  async function share(panel) {
    const status = panel.part("status");
    if (panel.link) await panel.update();
    if (panel.link) return;
    if (panel.query().length >= LONGEST_LINK) return void (status.textContent = TOO_LONG);
    const link = address(panel.query(), `#${panel.root.id}`);
    Object.assign(panel.part("link"), { value: link, hidden: false }).select();
    try {
      await navigator.clipboard.writeText(link);
      status.textContent = "Link copied.";
    } catch {
      status.textContent = "Copy the link below.";
    }
  }

  const panels = [...document.querySelectorAll(".explorer[data-start]")].map((root) => {
    const panel = new ExplorerPanel(root, {
      ask: (request) => Runtime.ask(request),
      charts: () => Runtime.charts(),
      prepare: () => Runtime.python(),
      changed: () => changed(panel),
      waiting: LOADING,
      working: "Working…",
    });
    panel.part("share").onclick = () => share(panel);
    return panel;
  });

  const linked = [];
  for (const query of queriesToOpen()) {
    const named = new URLSearchParams(query).get("explorer");
    const panel = named === null ? undefined : (panels.find(({ name }) => name === named) ?? panels.find(({ link }) => !link));
    panel?.open(query);
    if (panel) linked.push(panel);
  }
  // Going Back within a page moves the reader, and leaves what they set.
  addEventListener("popstate", () => {
    latest = undefined;
    remember();
  });

  function whenNear(element, action) {
    const watcher = new IntersectionObserver(
      (entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        watcher.disconnect();
        action();
      },
      { rootMargin: "400px" },
    );
    watcher.observe(element);
  }

  for (const panel of panels) whenNear(panel.root, () => panel.update());

  // A built card is a picture until the reader points at it for a tooltip.
  for (const box of document.querySelectorAll(".card-chart[data-chart]")) {
    const wake = () => new LiveChart(box, () => Runtime.charts()).draw(JSON.parse(box.dataset.chart)).catch(() => {});
    box.addEventListener("pointerenter", wake, { once: true });
  }

  // Typesetting moves everything down the page, so go to the linked explorer after it.
  const wanted = location.hash ? linked.find(({ root }) => location.hash === `#${root.id}`) : linked[0];
  if (wanted) {
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise;
      wanted.root.scrollIntoView({ behavior: "instant" });
    });
  }
})();
