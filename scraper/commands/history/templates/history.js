const data = JSON.parse(byId("data").textContent);
const AT_A_TIME = 60;
const STATES = ["present", "unknown", "unlisted"];

const lines = data.lines.map(([release, what, level, remark, before, after, isOwn]) => ({ release, what, level, remark, before, after, isOwn }));
const symbols = data.symbols.map(([name, signature, page, last, own]) => ({
  name, signature, page, last,
  lines: own.map((at) => lines[at]),
  lowerName: name.toLowerCase(),
  text: `${name} ${signature}`.toLowerCase(),
}));
const isEvent = (line) => !STATES.includes(line.what);

// A cell for each release: what happened in it, or else whether the symbol was there.
function track(symbol) {
  let state = "absent";
  return element("span", { className: "track" }, ...data.releases.map(([name], release) => {
    const here = symbol.lines.filter((line) => line.release === release).map((line) => line.what);
    const shown = here.at(-1) ?? state;
    if (here.length) state = here.includes("removed") ? "absent" : "present";
    return element("span", { className: shown, title: `${name}: ${here.join(", ") || shown}` });
  }));
}

function details(symbol) {
  const [last, url] = data.releases[symbol.last];
  const declaration = (text, className) => text && element("span", { className }, text);
  const rows = symbol.lines.flatMap(({ release, what, level, remark, before, after }) => [
    element("span", {}, data.releases[release][0]),
    element("span", {}, what),
    element(
      "span", {},
      level && element("span", { className: `badge ${level}` }, level),
      element("span", { className: "soft" }, remark),
      (before || after) && element("span", { className: "lines" }, declaration(before, "removed"), declaration(after, "added")),
    ),
  ]);
  return element("div", { className: "more" }, ...rows, element("a", { href: url + symbol.page }, `Its page in ${last}`));
}

function entry(symbol, isOpen) {
  const isGone = symbol.lines.findLast(isEvent)?.what === "removed";
  const names = [element("code", {}, element("b", {}, symbol.name)), element("code", { className: "soft" }, symbol.signature)];
  const summary = element("summary", {}, element("span", { className: "what" }, ...names), track(symbol));
  return element("details", { className: `entry${isGone ? " is-gone" : ""}`, open: isOpen }, summary, details(symbol));
}

let chosenRelease = null;

function draw(most = AT_A_TIME) {
  const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const event = byId("event").value;
  const isWanted = (line) => isEvent(line)
    && (chosenRelease === null || line.release === chosenRelease)
    && (!event || event === line.what || event === line.level);
  // The very name first, then matches in the name; with no words, the latest events.
  const rank = ({ lowerName, lines }) => (words.length
    ? 2 * `::${lowerName.replaceAll("/", "::")}`.endsWith(`::${words.at(-1)}`) + words.every((word) => lowerName.includes(word))
    : lines.findLast((line) => line.isOwn && isWanted(line))?.release ?? -1);
  const found = symbols
    .filter((symbol) => words.every((word) => symbol.text.includes(word)))
    .filter((symbol) => (!event && chosenRelease === null) || symbol.lines.some(isWanted))
    .map((symbol) => [rank(symbol), symbol])
    .sort((a, b) => b[0] - a[0]);
  byId("found").replaceChildren(...found.slice(0, most).map(([, symbol]) => entry(symbol, found.length <= 5)));
  byId("count").textContent = `${found.length.toLocaleString("en")} of ${symbols.length.toLocaleString("en")}`;
  Object.assign(byId("rest"), { hidden: found.length <= most, onclick: () => draw(most * 3) });
}

const columns = [...document.querySelectorAll(".column")];
columns.forEach((column, release) => {
  column.onclick = () => {
    chosenRelease = chosenRelease === release ? null : release;
    columns.forEach((each, at) => { each.ariaPressed = at === chosenRelease; });
    draw();
  };
});
byId("filter").oninput = byId("event").oninput = () => draw();
draw();
