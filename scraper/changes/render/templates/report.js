// The page holds every row, so that it can be read without this script. The script hides and counts them.
const ROWS_AT_FIRST = 50;

const chapters = all("section").map((section) => ({
  section,
  link: document.querySelector(`nav [data-reveal="${section.id}"]`),
  rows: all(".entry", section).map(rowOf),
}));
const rows = chapters.flatMap((chapter) => chapter.rows);

function rowOf(details) {
  const { key, symbol, level, changes } = details.dataset;
  const inner = all("[data-key]", details);
  const row = {
    details, level, inner,
    changes: Number(changes),
    isPublic: "public" in details.dataset,
    keys: [key, ...inner.map((line) => line.dataset.key), ...(symbol ? [symbol] : [])],
    // The names of raw files are left out, since one change may show in hundreds of them.
    text: all(".what, .more .lines", details).map((part) => part.textContent).join(" ").toLowerCase(),
  };
  followToggles(row, details, () => {
    const addressOf = (open) => addressWith({ open }, "");
    const history = document.querySelector("main").dataset.history;
    const links = [element("a", { href: addressOf(key) }, "Link to this change")];
    if (history && symbol) links.push(element("a", { href: history + addressWith({ q: symbol, open: symbol }, "") }, "Its history"));
    details.querySelector(".links").append(...links);
    for (const line of inner) {
      const { key } = line.dataset;
      line.append(" ", element("a", { href: addressOf(key), className: "own", ariaLabel: `Link to ${key}` }, "#"));
    }
    withBreaks(details.querySelector(".more"));
  });
  return row;
}

function filters() {
  const hidden = view.getAll("hide");
  // What is unknown has no level, and may be anything.
  return [
    searchFilter(),
    hidden.length && {
      words: `hiding ${hidden.join(" and ")} changes`, off: { hide: null }, test: (row) => !hidden.includes(row.level),
    },
    view.has("only") && { words: "“public only”", off: { only: null }, test: (row) => !row.level || row.isPublic },
  ];
}

function drawChapter({ section, link, rows: own }, passing) {
  const found = own.filter((row) => passing.has(row));
  const list = { id: section.id, button: section.querySelector(".rest"), atFirst: ROWS_AT_FIRST };
  const shown = new Set(firstRows(found, { ...list, focusOf: (row) => row.details.firstElementChild }));
  const asked = view.getAll("open");
  for (const row of own) {
    if (row.details.hidden === shown.has(row)) row.details.hidden = !shown.has(row);
    if (!shown.has(row)) continue;
    row.summary ??= withBreaks(row.details.firstElementChild);
    row.showAsOpen();
    for (const line of row.isOpen ? row.inner : []) {
      line.classList.toggle("asked", line.dataset.key !== row.keys[0] && asked.includes(line.dataset.key));
    }
  }
  const changes = found.reduce((sum, row) => sum + row.changes, 0);
  section.querySelector("h3 small").textContent = counted(found.length, "row") + (changes > found.length ? ` with ${number(changes)} changes` : "");
  section.hidden = link.hidden = !found.length;
  link.lastElementChild.textContent = number(found.length);
  link.href = addressWith({ at: section.id, open: null });
}

// On a narrow screen, the figures and the chapters would push the changes out of sight.
const narrow = matchMedia("(max-width: 820px)");
narrow.onchange = () => all("nav details, .figures").forEach((details) => { details.open = !narrow.matches; });
narrow.onchange();
if (rows.length) {
  start(() => {
    markOpenRows(rows);
    const passing = new Set(filtered(rows, filters(), "row"));
    for (const chapter of chapters) drawChapter(chapter, passing);
    all(".part").forEach((part, place) => {
      part.hidden = all(".page nav p")[place].hidden = all("section", part).every((section) => section.hidden);
    });
  });
}
