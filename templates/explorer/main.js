// From the address to a page, and the keyboard.

import { address, idOf, MAP, named, PAGE_KEYS, parameters, recalled, remember } from "./address.js";
import { dataModelPage, handlerPage, handlersPage, tablePage } from "./application.js";
import { classPage } from "./classes.js";
import { channelPage, codePage } from "./code.js";
import { byId, count, h, link, longList, muted } from "./dom.js";
import { hostPage } from "./hosts.js";
import { findings, ofKind, root } from "./model.js";
import { findingsPage, gapsPage } from "./notes.js";
import { arrowPage, partPage } from "./parts.js";
import { report } from "./report.js";
import { resultsPage } from "./results.js";
import { sitesPage } from "./sites.js";
import { setUpTheme } from "./theme.js";
import { verdictsPage } from "./verdicts.js";

const searchBox = byId("search");
const pane = document.querySelector("main");
const VIEWS = {
  q: resultsPage,
  tables: dataModelPage,
  handlers: handlersPage,
  findings: findingsPage,
  gaps: gapsPage,
  ...(report && { verdicts: verdictsPage, sites: sitesPage }),
};
const PAGES = {
  class: classPage,
  table: tablePage,
  handler: handlerPage,
  member: codePage,
  function: codePage,
  constant: codePage,
  channel: channelPage,
  host: hostPage,
};

function notFound(key, name, namesakes) {
  if (namesakes.length)
    return [
      h("h1", {}, "Which one?"),
      longList("namesakes", namesakes, (each) => link(each, idOf(each))),
    ];
  const again = h("a", { href: address({ q: name.split(/[.:]/).at(-1) }) }, "Search for it.");
  return [h("h1", {}, `No such ${key}`), h("p", {}, `${name} may have been renamed. `, again)];
}

function pageAt(given) {
  const view = Object.keys(VIEWS).find((key) => given.has(key));
  if (view) return VIEWS[view]();
  if (given.has("from") && given.has("to")) {
    const parts = (end) =>
      given
        .get(end)
        .split("\0")
        .flatMap((id) => named(...id.split(/:(.*)/, 2)));
    const [sources, [target]] = [parts("from"), parts("to")];
    return sources.length && target
      ? arrowPage(sources, target)
      : notFound("dependency", given.get("from"), []);
  }
  const key = PAGE_KEYS.find((each) => given.has(each));
  if (!key) return report && !given.has("map") ? verdictsPage() : partPage(root);
  const found = named(key, given.get(key));
  return found.length === 1
    ? (PAGES[key] ?? partPage)(found[0])
    : notFound(key, given.get(key), found);
}

let shownAddress;

// A scroll can end after the address has changed, while the last page is still shown.
function rememberScroll() {
  if (location.hash === shownAddress) remember("scroll", scrollY);
}

function route() {
  shownAddress = location.hash;
  const given = parameters();
  const focused = document.activeElement;
  const hadFocus = pane.contains(focused);
  pane.replaceChildren(h("article", {}, pageAt(given)));
  if (searchBox.value !== (given.get("q") ?? "")) searchBox.value = given.get("q") ?? "";
  if (hadFocus) (byId(focused.id) ?? pane).focus({ preventScroll: true });
  if (given.get("q")) byId("results").querySelector("li")?.classList.add("chosen");
  for (const tab of byId("tabs").children)
    tab.ariaCurrent = tab.hash === location.hash ? "page" : null;
  document.title = [...new Set([pane.querySelector("h1").textContent, root.name])].join(" · ");
  scrollTo(0, recalled("scroll") ?? 0);
}

// One search is one step of the history, however many keys it takes.
function onInput() {
  const isSearching = parameters().has("q");
  const filters = isSearching ? Object.fromEntries(parameters()) : {};
  history[isSearching ? "replaceState" : "pushState"](
    null,
    "",
    address({ ...filters, q: searchBox.value }),
  );
  route();
}

function choose(steps) {
  const rows = [...pane.querySelectorAll("#results li")];
  const at = rows.findIndex((each) => each.classList.contains("chosen"));
  rows[at]?.classList.remove("chosen");
  const next = rows[Math.max(0, Math.min(rows.length - 1, at + steps))];
  next?.classList.add("chosen");
  next?.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const inSearch = event.target === searchBox;
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
  if (event.key === "Escape" && inSearch) {
    searchBox.value = "";
    if (parameters().has("q")) location.hash = "q";
  } else if (event.key === "Escape" || (event.key === "/" && !inSearch)) {
    searchBox.focus();
    searchBox.select();
  } else if (steps && inSearch) {
    choose(steps);
  } else if (event.key === "Enter" && inSearch && pane.querySelector(".chosen")) {
    pane.querySelector(".chosen a").click();
    pane.focus({ preventScroll: true });
  } else {
    return;
  }
  event.preventDefault();
}

const tab = (href, text, amount) =>
  amount !== 0 && h("a", { href }, text, amount && muted(` ${count(amount)}`));
const tabs = [
  report && tab("#", "Verdicts"),
  tab(MAP, "Map"),
  tab("#q", "Index"),
  tab("#tables", "Tables", ofKind("table").length),
  tab("#handlers", "Handlers", ofKind("handler").length),
  tab("#findings", "Findings", findings.length),
  tab("#gaps", "Gaps"),
];
byId("tabs").append(...tabs.filter(Boolean));
history.scrollRestoration = "manual";
for (const event of ["scrollend", "click", "beforeunload"])
  addEventListener(event, rememberScroll, true);
searchBox.addEventListener("input", onInput);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
setUpTheme();
route();
