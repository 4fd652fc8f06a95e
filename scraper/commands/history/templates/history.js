const data = JSON.parse(byId("data").textContent);
const ROWS_AT_FIRST = 60;
const TALLEST = 130;

const releases = data.releases.map(([name, url, report, isCompared]) => ({ name, url, report, isCompared }));
// A line is an instance of its `figures`. Unless minor events are asked for, it counts only for the `main` ones.
const lines = data.lines.map(([release, what, level, remark, before, after, figures, main]) => (
  { release, what, level, remark, before, after, figures, main }
));
const symbols = data.symbols.map(([name, ending, signature, file, page, last, own]) => ({
  name, signature, file, page, last,
  keys: [name + ending, name],
  lines: own.map((at) => lines[at]),
  lowerName: name.toLowerCase(),
  text: `${name} ${signature} ${file}`.toLowerCase(),
}));

// A cell for each release: what happened in it, or else whether the symbol was there.
function track(symbol) {
  let state = "absent";
  return element("span", { className: "track", ariaHidden: true }, ...releases.map(({ name }, release) => {
    const here = symbol.lines.filter((line) => line.release === release).map((line) => line.what);
    const shown = here.at(-1) ?? state;
    if (here.length) state = here.includes("removed") ? "absent" : "present";
    return element("span", { className: shown, title: `${name}: ${here.join(", ") || shown}` });
  }));
}

const badge = (level) => level && element("span", { className: `badge ${level.replace(" ", "-")}` }, level);

function timeline(symbol) {
  const declaration = (text, className) => text && element("span", { className }, text);
  const cells = symbol.lines.flatMap(({ release, what, level, remark, before, after, main }) => {
    const { name, report } = releases[release];
    const href = report && main.length && report + addressWith({ q: symbol.name }, "");
    return [
      element(href ? "a" : "span", href ? { href, title: `The report on ${name}` } : {}, name),
      element("span", {}, what),
      element(
        "span", {}, badge(level), element("span", { className: "soft" }, remark),
        (before || after) && element("span", { className: "lines" }, declaration(before, "removed"), declaration(after, "added")),
      ),
    ];
  });
  const last = releases[symbol.last];
  const links = element(
    "p", { className: "links" },
    symbol.page && element("a", { href: last.url + symbol.page }, `Its page in ${last.name}`),
    element("a", { href: addressWith({ q: symbol.name, open: symbol.keys[0] }, "") }, "Link to this history"),
  );
  return withBreaks(element("div", { className: "more" }, element("div", { className: "events" }, ...cells), links));
}

function entry(symbol) {
  const isGone = symbol.lines.findLast((line) => line.figures.length)?.what === "removed";
  const what = element(
    "span", { className: "what" },
    element("code", {}, element("b", {}, symbol.name)),
    isGone && element("span", { className: "remark" }, "removed"),
    element("code", { className: "soft" }, symbol.signature),
    // Namesakes in other files may have the very same declaration.
    symbol.keys[0] !== symbol.name && symbol.file !== symbol.name && element("code", { className: "soft file" }, symbol.file),
  );
  const details = element("details", { className: "entry" }, element("summary", {}, withBreaks(what), track(symbol)));
  followToggles(symbol, details, () => details.append(timeline(symbol)));
  return details;
}

// These filters test a line, and one line of a symbol must pass them all.
function eventFilters() {
  const [release, event] = [view.get("release"), view.get("event")];
  return [
    release && { words: `the choice of ${release}`, off: { release: null }, ofLine: (line) => releases[line.release].name === release },
    event && { words: `the choice of “${event}”`, off: { event: null }, ofLine: (line) => line.figures.includes(event) },
    (release || event) && !view.has("with") && {
      words: "leaving out files, includes, and members that came or went with their class",
      off: { with: "all" },
      ofLine: (line) => (event && line.figures.includes(event) ? line.main.includes(event) : line.main.length > 0),
    },
  ].filter(Boolean);
}

const wantedLines = (symbol, filters) => symbol.lines.filter((line) => line.figures.length && filters.every(({ ofLine }) => ofLine?.(line) ?? true));

function find(filters) {
  const asksForEvents = filters.some(({ ofLine }) => ofLine);
  return symbols.filter((symbol) => filters.every(({ test }) => test?.(symbol) ?? true) && (!asksForEvents || wantedLines(symbol, filters).length));
}

// The very name comes first, and then matches in the name. After that come the worst and the latest events.
function rank(symbol, filters) {
  const words = (view.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const isNamed = words.length && `::${symbol.lowerName.replaceAll("/", "::")}`.endsWith(`::${words.at(-1).replaceAll("/", "::")}`);
  const weights = wantedLines(symbol, filters).filter((line) => line.main.length).map(({ main, release }) => (
    (main.includes("breaking") ? 2 : main.includes("risky")) + (release + 1) / (releases.length + 1)
  ));
  return 8 * isNamed + 4 * words.every((word) => symbol.lowerName.includes(word)) + Math.max(0, ...weights);
}

// Returns, for each release, how many rows the list would have for each figure.
function countFigures() {
  const search = searchFilter();
  const counts = releases.map(() => Object.fromEntries(data.figures.map((figure) => [figure, 0])));
  for (const symbol of search ? symbols.filter(search.test) : symbols) {
    const seen = new Set();
    for (const line of symbol.lines) {
      for (const figure of view.has("with") ? line.figures : line.main) {
        if (figure in counts[line.release] && !seen.has(figure + line.release)) counts[line.release][figure] += 1;
        seen.add(figure + line.release);
      }
    }
  }
  return counts;
}

function drawFigures() {
  const counts = countFigures();
  const scale = TALLEST / Math.max(1, ...counts.map(({ breaking }) => breaking));
  releases.forEach(({ name, isCompared }, release) => {
    const link = (event, properties, ...children) => {
      const isChosen = view.get("release") === name && view.get("event") === event;
      const made = element("a", { href: filteredAddress({ release: name, event }), ariaCurrent: isChosen, ...properties }, ...children);
      made.dataset.reveal = "list";
      return made;
    };
    const { breaking } = counts[release];
    const column = all(".column")[release];
    const stack = column.querySelector(".stack");
    stack.replaceChildren(breaking ? link(
      "breaking", { ariaLabel: `${number(breaking)} breaking in ${name}` },
      element("span", {}, element("b", {}, number(breaking)), " breaking"),
      element("i", { style: `--size: ${(scale * breaking).toFixed(1)}px` }),
    ) : element("small", { className: "soft" }, isCompared && searchFilter() ? "none matches" : stack.dataset.without));
    column.querySelector(".release").href = filteredAddress({ release: name, event: null });
    column.classList.toggle("chosen", view.get("release") === name);
    for (const cell of all("[data-figure]", all("tbody tr")[release])) {
      const count = counts[release][cell.dataset.figure];
      cell.replaceChildren(count ? link(cell.dataset.figure, {}, number(count)) : isCompared ? "0" : "–");
    }
  });
}

start(() => {
  const filters = [searchFilter(), ...eventFilters()].filter(Boolean);
  markOpenRows(symbols);
  const ranked = filtered(symbols, filters, "row", find).map((symbol) => [rank(symbol, filters), symbol]);
  const found = ranked.sort((a, b) => b[0] - a[0]).map(([, symbol]) => symbol);
  const list = { id: "rows", button: byId("rest"), atFirst: ROWS_AT_FIRST };
  const shown = firstRows(found, { ...list, focusOf: (symbol) => symbol.details.firstElementChild });
  byId("found").replaceChildren(...shown.map((symbol) => (symbol.details ??= entry(symbol))));
  for (const symbol of shown) symbol.showAsOpen();
  drawFigures();
});
