const graph = JSON.parse(byId("graph").textContent);
const MOST_NEIGHBOURS = 14;
const MOST_ROWS = 40;
const [PATH, LINES, , DEPENDANTS, SOURCES, ADDED] = [0, 1, 2, 3, 4, 5];

// Nodes are numbered: first the site's files, costliest first, then the headers outside it.
const names = [...graph.files, ...graph.outside].map((row) => row[PATH]);
const included = names.map(() => []);
const includers = names.map(() => []);
const leaving = graph.outside.flatMap(([, files], at) => files.map((file) => [file, graph.files.length + at]));
for (const [source, target] of [...graph.edges, ...leaving]) {
  included[source].push(target);
  includers[target].push(source);
}

const number = (value) => (value === null ? "–" : value.toLocaleString("en"));
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// `arrange` puts the file's own name and its folder in order, or leaves the folder out.
function fileElement(node, arrange) {
  const cut = names[node].lastIndexOf("/") + 1;
  const isFile = node < graph.files.length;
  const name = element("b", {}, isFile ? names[node].slice(cut) : names[node]);
  const folder = element("span", {}, isFile ? names[node].slice(0, cut) : "");
  const properties = { className: "file", title: names[node], ...(isFile && { href: `#file-${node}` }) };
  return element(isFile ? "a" : "span", properties, ...arrange(name, folder));
}

const first = graph.about[0] ?? 0;
let chosen = first;

function drawNeighbours(areAllShown = false) {
  const [, lines, , dependants, sources, added] = graph.files[chosen];
  byId("centre").replaceChildren(
    fileElement(chosen, (name, folder) => [folder, name]),
    element("div", {}, lines === null ? counted(dependants, "dependant") : `${counted(lines, "line")}, adds ${number(added)}`),
    element("div", { className: "soft" }, `rebuilds ${counted(sources, "source")}`),
  );
  const sides = [
    ["includers", "inward", includers[chosen], `Included by ${counted(includers[chosen].length, "file")} →`],
    ["included", "outward", included[chosen], `→ Includes ${counted(included[chosen].length, "file")}`],
  ];
  for (const [side, , nodes, title] of sides) {
    const most = areAllShown || nodes.length <= MOST_NEIGHBOURS ? nodes.length : MOST_NEIGHBOURS - 1;
    const shown = [...nodes].sort((a, b) => a - b).slice(0, most);
    const boxes = shown.map((node) => fileElement(node, (name, folder) => [name, folder]));
    if (most < nodes.length) {
      boxes.push(element("button", { onclick: () => drawNeighbours(true) }, `and ${number(nodes.length - most)} more`));
    }
    byId(side).replaceChildren(...boxes);
    byId(`${side}-title`).textContent = title;
  }
  for (const [side, lines] of sides) {
    const frame = byId(lines).getBoundingClientRect();
    byId(lines).replaceChildren(...[...byId(side).children].map((box) => {
      const { top, height } = box.getBoundingClientRect();
      const y = (100 * (top + height / 2 - frame.top)) / (frame.height || 1);
      const [from, to] = side === "includers" ? [y, 50] : [50, y];
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      path.setAttribute("d", `M0 ${from}C50 ${from} 50 ${to} 100 ${to}`);
      return path;
    }));
  }
}

function shortestChain(source, target) {
  const before = new Map([[source, null]]);
  for (const node of before.keys()) {
    for (const next of included[node]) if (!before.has(next)) before.set(next, node);
  }
  const chain = [];
  for (let node = before.has(target) ? target : null; node !== null; node = before.get(node)) chain.unshift(node);
  return chain;
}

function drawChain() {
  const given = byId("other").value.trim();
  const matching = (test) => [...names.keys()].filter((node) => test(names[node]));
  const found = [matching((name) => name === given), matching((name) => name.endsWith(`/${given}`))].find((some) => some.length);
  if (!given || !found || found.length > 1) {
    byId("chain").textContent = !given ? "" : found ? `That could be ${found.length} files: give more of its path.` : "No file has that name.";
    return;
  }
  const chain = [shortestChain(chosen, found[0]), shortestChain(found[0], chosen)].find((some) => some.length);
  byId("chain").replaceChildren(...(chain?.map((node) => fileElement(node, (name) => [name])) ?? ["Neither reaches the other."]));
}

let sorting = { column: [ADDED, SOURCES, DEPENDANTS, LINES].find((column) => graph.files[0]?.[column]) ?? PATH };
sorting.sign = sorting.column === PATH ? 1 : -1;
const heads = [...document.querySelectorAll("th")];

function drawTable(most = MOST_ROWS) {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const value = (node) => graph.files[node][sorting.column] ?? -1;
  const nodes = [...graph.files.keys()]
    .filter((node) => words.every((word) => names[node].toLowerCase().includes(word)))
    .sort((a, b) => sorting.sign * ((value(a) > value(b)) - (value(a) < value(b))));
  document.querySelector("tbody").replaceChildren(...nodes.slice(0, most).map((node) => element(
    "tr", {},
    element("td", {}, fileElement(node, (name, folder) => [folder, name])),
    ...graph.files[node].slice(LINES).map((figure) => element("td", {}, number(figure))),
  )));
  heads.forEach((head, column) => {
    head.ariaSort = column === sorting.column ? (sorting.sign > 0 ? "ascending" : "descending") : null;
  });
  byId("nothing").hidden = nodes.length > 0;
  Object.assign(byId("rest"), { hidden: nodes.length <= most, textContent: `Show all ${number(nodes.length)}` });
}

function follow() {
  const node = Number(location.hash.match(/^#file-(\d+)$/)?.[1]);
  if (byId("chosen").hidden) return;
  if (node in graph.files || !location.hash) chosen = location.hash ? node : first;
  drawNeighbours();
  drawChain();
  if (node in graph.files) byId("chosen").scrollIntoView({ block: "nearest" });
}

heads.forEach((head, column) => {
  head.firstChild.onclick = () => {
    sorting = { column, sign: column === sorting.column ? -sorting.sign : column === PATH ? 1 : -1 };
    drawTable();
  };
});
byId("names").append(...names.map((value) => element("option", { value })));
byId("other").value = names[graph.about[1]] ?? "";
byId("other").oninput = drawChain;
byId("filter").oninput = () => drawTable();
byId("rest").onclick = () => drawTable(Infinity);
addEventListener("hashchange", follow);
follow();
drawTable();
