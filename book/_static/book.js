// An element that scrolls horizontally must be focusable by keyboard.
const overflowObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
for (const element of document.querySelectorAll("pre, .formula, .output, .table-wrapper")) {
  overflowObserver.observe(element);
}

// Furo sets data-theme on <body>. The interactive figures read it from <html>.
const darkSchemeQuery = matchMedia("screen and (prefers-color-scheme: dark)");
function syncTheme() {
  const selectedTheme = document.body.dataset.theme;
  const systemTheme = darkSchemeQuery.matches ? "dark" : "light";
  document.documentElement.dataset.theme = selectedTheme === "auto" ? systemTheme : selectedTheme;
}
new MutationObserver(syncTheme).observe(document.body, { attributeFilter: ["data-theme"] });
darkSchemeQuery.addEventListener("change", syncTheme);
syncTheme();

// Search: drop one-letter tokens, such as the s of "Cook's", and rank the API below the chapters.
if (typeof Scorer !== "undefined") {
  const defaultSplitQuery = splitQuery;
  splitQuery = (query) => defaultSplitQuery(query).filter((token) => token.length > 1);
  Scorer.score = ([docname, , , , score]) => (docname.endsWith("/api") ? score / 100 : score);
}

// Collapsed content would be missing from a printed page.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll(".proof, .solution")) details.open = true;
});
