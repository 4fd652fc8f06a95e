const filter = document.getElementById("filter");
const sections = [...document.querySelectorAll("section")].map((section) => ({
  section,
  link: document.querySelector(`nav a[href="#${section.id}"]`),
  // Raw file names are left out: one change may show in hundreds of them.
  entries: [...section.querySelectorAll(".entry")].map((entry) => ({
    entry,
    text: [...entry.querySelectorAll(".what, .more .lines")].map((part) => part.textContent).join(" ").toLowerCase(),
  })),
}));

document.querySelector("nav")?.addEventListener("input", () => {
  const levels = [...document.querySelectorAll("[name=level]:checked")].map((box) => box.value);
  const onlyPublic = document.getElementById("public").checked;
  // What is unknown has no level, and may be anything.
  const isChosen = (data) => !data.level || (levels.includes(data.level) && (!onlyPublic || "public" in data));
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const { section, link, entries } of sections) {
    for (const { entry, text } of entries) {
      entry.hidden = !isChosen(entry.dataset) || !words.every((word) => text.includes(word));
    }
    section.hidden = entries.every(({ entry }) => entry.hidden);
    link.classList.toggle("empty", section.hidden);
  }
  document.getElementById("nothing").hidden = sections.some(({ section }) => !section.hidden);
});
