// This copy of the site has no navigation tree, so this script stands in for its data and takes the tree away.
document.head.appendChild(document.createElement("style")).textContent = `
  #side-nav, #page-nav { display: none !important; }
  #container { display: block !important; height: auto !important; overflow: visible !important; }
  #doc-content { height: auto !important; margin: 0 !important; overflow: visible !important; }
  body { overflow: visible !important; }`;
// The scripts that define these functions have run by then, and the page has not yet called them.
document.addEventListener("readystatechange", () => {
  window.initNavTree = window.initResizable = () => {};
});
