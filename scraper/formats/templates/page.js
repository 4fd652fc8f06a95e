const byId = (id) => document.getElementById(id);

// Children that are strings stay text, and empty ones are left out.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target.type !== "search") {
    event.preventDefault();
    byId("filter")?.focus();
  }
});

