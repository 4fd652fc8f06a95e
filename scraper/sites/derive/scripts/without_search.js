// This copy of the site has no search index, so this script stands in for it and takes the search box away.
var indexSectionsWithContent = { 0: "" };
var indexSectionNames = { 0: "all" };
var indexSectionLabels = { 0: "All" };
document.head.appendChild(document.createElement("style")).textContent =
  "#MSearchBox, #MSearchSelectWindow, #MSearchResultsWindow { display: none !important; }";
