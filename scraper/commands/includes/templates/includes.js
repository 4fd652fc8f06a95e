const graph = JSON.parse(byId("graph").textContent);
const MOST_NEIGHBOURS = 14;
const ROWS_AT_FIRST = 40;
const COLUMNS = ["path", "lines", "direct", "dependants", "sources", "added"];

// The site's files come first, the costliest first. A header outside the site has a key such as `<vector>`.
const files = graph.files.map((values, at) => ({
  ...Object.fromEntries(COLUMNS.map((column, place) => [column, values[place]])),
  key: values[0], text: values[0].toLowerCase(), page: graph.pages[at],
}));
const outside = graph.outside.map(([path]) => ({ path, key: `<${path}>`, isOutside: true }));
const nodes = [...files, ...outside].map((node, place) => Object.assign(node, { place, included: [], includers: [] }));
const byKey = new Map(nodes.map((node) => [node.key, node]));
const leaving = graph.outside.flatMap(([, includers], at) => includers.map((file) => [file, files.length + at]));
for (const [source, target] of [...graph.edges, ...leaving]) {
  nodes[source].included.push(nodes[target]);
  nodes[target].includers.push(nodes[source]);
}
const answer = graph.answer && new Set(graph.answer.map((place) => files[place]));
const first = byKey.get(graph.about[0]) ?? files[0];

// A page on why one file includes another opens at that chain.
if (graph.about[1] && !location.hash) history.replaceState(null, "", addressWith({ to: graph.about[1] }));
const addressOf = (key) => addressWith({ file: key, at: "chosen", more: view.getAll("more").filter((id) => id === "files") });

// `arrange` puts the file's own name and its folder in order, or leaves the folder out.
function fileLink(node, arrange) {
  const cut = node.isOutside ? 0 : node.path.lastIndexOf("/") + 1;
  const [name, folder] = [element("b", {}, node.path.slice(cut)), element("span", {}, node.path.slice(0, cut))];
  const properties = { className: `file${node.isOutside ? " outside" : ""}`, title: node.path, href: addressOf(node.key) };
  const link = element("a", properties, ...arrange(name, folder));
  link.dataset.reveal = "chosen";
  return withBreaks(link);
}

function drawCentre(chosen) {
  const { lines, dependants, sources, added, page } = chosen;
  const cut = chosen.isOutside ? 0 : chosen.path.lastIndexOf("/") + 1;
  const facts = chosen.isOutside ? ["outside the site"] : [
    lines === null ? counted(dependants, "dependant") : `${counted(lines, "line")}, adds ${number(added)}`,
    `rebuilds ${counted(sources, "source")}`,
  ];
  byId("centre").replaceChildren(
    withBreaks(element("div", { className: "file" }, chosen.path.slice(0, cut), element("b", {}, chosen.path.slice(cut)))),
    ...facts.map((fact) => element("div", {}, fact)),
    ...(page ? [element("a", { href: graph.url + page }, "Its page")] : []),
  );
}

function drawSide(side, neighbours) {
  const isWhole = view.getAll("more").includes(side) || neighbours.length <= MOST_NEIGHBOURS;
  const shown = neighbours.toSorted((a, b) => a.place - b.place).slice(0, isWhole ? undefined : MOST_NEIGHBOURS - 1);
  const onclick = () => {
    setAddress(addressWith({ more: [...view.getAll("more"), side] }), { replace: true });
    drawView();
    reveal(byId(side).children[shown.length], "nearest");
  };
  const button = isWhole ? [] : [element("button", { onclick }, `and ${number(neighbours.length - shown.length)} more`)];
  byId(side).replaceChildren(...shown.map((node) => fileLink(node, (name, folder) => [name, folder])), ...button);
}

function drawLines(side, svg) {
  const frame = svg.getBoundingClientRect();
  const boxes = [...byId(side).children].map((box) => box.getBoundingClientRect());
  svg.replaceChildren(...boxes.map(({ top, height }) => {
    const y = (100 * (top + height / 2 - frame.top)) / (frame.height || 1);
    const [from, to] = side === "includers" ? [y, 50] : [50, y];
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("d", `M0 ${from}C50 ${from} 50 ${to} 100 ${to}`);
    return path;
  }));
}

function drawAllLines() {
  drawLines("includers", byId("inward"));
  drawLines("included", byId("outward"));
}

function shortestChain(source, target) {
  const before = new Map([[source, null]]);
  for (const node of before.keys()) {
    for (const next of node.included) if (!before.has(next)) before.set(next, node);
  }
  const chain = [];
  for (let node = before.has(target) ? target : null; node; node = before.get(node)) chain.unshift(node);
  return chain;
}

function chainTo(given, chosen) {
  const tests = [(node) => node.key === given, (node) => node.path === given, (node) => node.path.endsWith(`/${given}`)];
  const found = tests.map((test) => nodes.filter(test)).find((some) => some.length);
  if (!found) return ["No file has that name."];
  if (found.length > 1) return [`That could be ${found.length} files: give more of its path.`];
  const chain = [shortestChain(chosen, found[0]), shortestChain(found[0], chosen)].find((some) => some.length);
  return chain?.map((node) => fileLink(node, (name) => [name])) ?? ["Neither reaches the other."];
}

function drawNeighbours() {
  const wanted = view.get("file") || first.key;
  const chosen = byKey.get(wanted) ?? first;
  Object.assign(byId("lost"), { hidden: byKey.has(wanted), textContent: `There is no file ${wanted} here, so this shows ${first.path}.` });
  drawCentre(chosen);
  drawSide("includers", chosen.includers);
  drawSide("included", chosen.included);
  byId("includers-title").textContent = `Included by ${counted(chosen.includers.length, "file")}${graph.within}`;
  byId("included-title").textContent = chosen.isOutside ? "Its includes are not known" : `Includes ${counted(chosen.included.length, "file")}${graph.within}`;
  drawAllLines();
  const given = byId("other").value.trim();
  byId("chain").replaceChildren(...(given ? chainTo(given, chosen) : []));
}

// The address has a column's name, after a minus sign if the largest come first.
const usualOrder = `-${["added", "sources", "dependants", "lines"].find((column) => files[0]?.[column]) ?? "path"}`.replace("-path", "path");
const order = () => (COLUMNS.includes(view.get("sort")?.replace("-", "")) ? view.get("sort") : usualOrder);
const heads = all("th");

function drawTable() {
  const [column, sign] = [order().replace("-", ""), order().startsWith("-") ? -1 : 1];
  const value = (file) => file[column] ?? -1;
  const inAnswer = answer && answer.size < files.length && !view.has("with") && {
    words: "the limit to this answer", off: { with: "all" }, test: (file) => answer.has(file),
  };
  const found = filtered(files, [searchFilter(), inAnswer], "file").toSorted((a, b) => sign * ((value(a) > value(b)) - (value(a) < value(b))));
  const list = { id: "files", button: byId("rest"), atFirst: ROWS_AT_FIRST, focusOf: (file) => file.link };
  document.querySelector("tbody").replaceChildren(...firstRows(found, list).map((file) => element(
    "tr", {},
    element("td", {}, (file.link = fileLink(file, (name, folder) => [folder, name]))),
    ...COLUMNS.slice(1).map((each) => element("td", {}, number(file[each]))),
  )));
  heads.forEach((head, place) => {
    head.ariaSort = COLUMNS[place] === column ? (sign > 0 ? "ascending" : "descending") : null;
  });
}

heads.forEach((head, place) => {
  const [usual, other] = place ? [`-${COLUMNS[place]}`, COLUMNS[place]] : ["path", "-path"];
  head.firstChild.onclick = () => {
    setAddress(addressWith({ sort: order() === usual ? other : usual, at: "files" }));
    drawView();
  };
});
byId("names").append(...nodes.map(({ key }) => element("option", { value: key })));
all("header .file, #cycles .file, .headline").forEach(withBreaks);
addEventListener("resize", drawAllLines);
start(() => {
  if (!byId("chosen").hidden) drawNeighbours();
  drawTable();
  for (const link of all("[data-file]")) link.href = addressOf(link.dataset.file);
  if (byId("to-cycles")) byId("to-cycles").href = addressWith({ at: "cycles" });
});
