// This script is shared by all pages. The part of the address after `#` holds the whole view, by names.
// A control or a link changes the address, and the page is then drawn from the address alone.

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = (value) => (value === null ? "–" : value.toLocaleString("en"));
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Children that are strings stay text, and empty ones are left out.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Lets long names and paths within an element wrap between their parts, and returns the element.
function withBreaks(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const [first, ...rest] = text.data.split(/(?<=::|[/(,]|[^\s:/(_]{2}_)(?=\w)/);
    if (rest.length) text.replaceWith(first, ...rest.flatMap((part) => [element("wbr"), part]));
  }
  return root;
}

let view = new URLSearchParams(location.hash.slice(1));
let redraw = () => {};
let typedIn = null;

// Returns the address of the view with these changes. A value may be a list, and an empty one is dropped.
function addressWith(changes, base = view) {
  const next = new URLSearchParams(base);
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values].flat().filter(Boolean)) next.append(name, value);
  }
  return `#${String(next).replace(/%3A|%2F|%7E/g, decodeURIComponent)}`;
}

// A changed filter starts again at the top of each list.
const filteredAddress = (changes) => addressWith({ ...changes, more: null, at: null });

function setAddress(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"]("drawn", "", address);
  view = new URLSearchParams(address.slice(1));
}

function drawView() {
  view = new URLSearchParams(location.hash.slice(1));
  for (const control of all("[data-view]")) {
    const values = view.getAll(control.dataset.view);
    // The address names the boxes that are not as the page has them at first.
    if (control.type === "checkbox") control.checked = values.includes(control.value) !== control.defaultChecked;
    else if (control.value !== (values[0] ?? "")) control.value = values[0] ?? "";
  }
  redraw();
}

// Scrolls to an element and moves the focus there, so that the keyboard goes on from it.
function reveal(target, block = "start") {
  if (!target) return;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block });
}

function revealWhatWasSent() {
  const marked = all(".asked").at(-1) ?? all("details.entry[open]:not([hidden]) > summary").at(-1);
  if (marked) reveal(marked, "center");
  else reveal(byId(view.get("at") ?? ""));
}

// Draws the page now, and again whenever the address changes.
function start(draw) {
  redraw = draw;
  drawView();
  if (history.state !== "drawn") revealWhatWasSent();
  history.replaceState("drawn", "");
  addEventListener("popstate", ({ state }) => {
    typedIn = null;
    drawView();
    if (state !== "drawn") revealWhatWasSent();
  });
}

addEventListener("input", ({ target }) => {
  const name = target.dataset.view;
  if (!name) return;
  const boxes = all(`[data-view=${name}]`).filter((box) => box.checked !== box.defaultChecked);
  const value = target.type === "checkbox" ? boxes.map((box) => box.value) : target.value;
  // All that is typed in one go is one step for Back.
  setAddress(filteredAddress({ [name]: value }), { replace: typedIn === target });
  typedIn = target.type === "search" ? target : null;
  drawView();
});

// A link within the page may name, in `data-reveal`, the element to go to once the page is drawn.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  typedIn = null;
  const { reveal: id, block } = link.dataset;
  setAddress(link.getAttribute("href"));
  drawView();
  if (id) reveal(byId(id), block);
  else revealWhatWasSent();
});

addEventListener("keydown", (event) => {
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
  if (event.key === "/" && isPlain && event.target.type !== "search" && byId("filter")) {
    event.preventDefault();
    byId("filter").focus();
  }
});

// A filter has `words` that name it, a `test` for a row, and the change to the view that takes it `off`.
function searchFilter() {
  const typed = (view.get("q") ?? "").trim();
  const words = typed.toLowerCase().split(/\s+/);
  const test = (row) => words.every((word) => row.text.includes(word));
  return typed && { words: `the search for “${typed}”`, test, off: { q: null } };
}

// Returns the rows that pass all the filters, and says in `#count` how many they are or why there are none.
// `find` replaces the plain test of each row, where the filters are not independent of each other.
function filtered(rows, given, noun, find = (filters) => rows.filter((row) => filters.every(({ test }) => test(row)))) {
  const filters = given.filter(Boolean);
  const found = find(filters);
  const link = (text, off) => {
    const made = element("a", { href: filteredAddress(off) }, text);
    Object.assign(made.dataset, { reveal: "count", block: "nearest" });
    return made;
  };
  let said = [filters.length ? `${number(found.length)} of ${counted(rows.length, noun)}` : counted(rows.length, noun)];
  if (!found.length && filters.length) {
    const without = filters.map((filter) => [filter, find(filters.filter((other) => other !== filter)).length]);
    const ways = without.filter(([, count]) => count).flatMap(([{ words, off }, count]) => [
      " ", link(`Without ${words}: ${counted(count, noun)}.`, off),
    ]);
    const everyWay = [` Several filters each leave nothing: ${filters.map(({ words }) => words).join("; ")}. `];
    everyWay.push(link("Take them all off.", Object.assign({}, ...filters.map(({ off }) => off))));
    said = ["Nothing matches.", ...(ways.length ? ways : everyWay)];
  }
  byId("count").replaceChildren(...said);
  byId("count").classList.toggle("nothing", !found.length);
  return found;
}

// Returns the first rows of a list and the open ones, and sets up its button for more.
// `id` names the list in the address, and `focusOf` gives the element to focus in a row.
function firstRows(rows, { id, button, atFirst, focusOf }) {
  const most = atFirst * 4 ** view.getAll("more").filter((each) => each === id).length;
  const shown = rows.filter((row, place) => place < most || row.isOpen);
  button.hidden = shown.length === rows.length;
  button.textContent = `Show more (${number(rows.length - shown.length)} left)`;
  button.onclick = () => {
    setAddress(addressWith({ more: [...view.getAll("more"), id] }), { replace: true });
    drawView();
    reveal(focusOf(rows[most]), "nearest");
  };
  return shown;
}

// Sets `isOpen` on each row that the address names by one of its `keys`.
// A key ends in a short hash if its name has namesakes. If no row has it any more, the name is used.
function markOpenRows(rows) {
  const wanted = new Set(view.getAll("open"));
  for (const key of wanted) {
    if (!rows.some((row) => row.keys.includes(key))) wanted.add(key.replace(/~[0-9a-f]{6}$/, ""));
  }
  for (const row of rows) row.isOpen = wanted.size > 0 && row.keys.some((key) => wanted.has(key));
}

// Keeps in the address whether a row is open. `fill` completes its `details` when they are first opened.
function followToggles(row, details, fill) {
  let isFilled = false;
  const fillOnce = () => {
    if (details.open && !isFilled) fill();
    isFilled ||= details.open;
  };
  row.showAsOpen = () => {
    details.open = row.isOpen;
    fillOnce();
  };
  details.addEventListener("toggle", () => {
    fillOnce();
    if (details.open === row.isOpen) return;
    row.isOpen = details.open;
    const others = view.getAll("open").filter((key) => !row.keys.includes(key));
    setAddress(addressWith({ open: details.open ? [...others, row.keys[0]] : others }), { replace: true });
  });
}
