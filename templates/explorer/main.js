// Filters, addresses, keys and the theme.

const list = new ClassList();
const searchBox = byName("search");
const pane = document.querySelector("main");
const FILTERS = ["unit", "kind", "group"];

function refresh() {
  const filters = Object.fromEntries(FILTERS.map((key) => [key, byName(key).value]));
  const found = search(searchBox.value, filters);
  const outside = found.filter((each) => each.outside).length;
  const total = `${count(found.length - outside)} of ${plural(listed.length, "class", "classes")}`;
  byName("count").textContent = outside ? `${total}, and ${count(outside)} outside` : total;
  list.show(found, searchBox.value.trim() !== "");
}

function filterByRole(role) {
  searchBox.value = "";
  byName("group").value = role;
  refresh();
  searchBox.focus();
}

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const id = address.get("class");
  const namesakes = byId.has(id) ? [byId.get(id)] : classes.filter((each) => each.name === id);
  const opened = namesakes.length === 1 ? namesakes[0] : null;
  let view;
  if (opened) view = cardView(opened);
  else if (id !== null) view = notFound(id, namesakes);
  else view = address.has("gaps") ? gapsView() : overview(filterByRole);

  const hadFocus = pane.contains(document.activeElement);
  pane.replaceChildren(h("article", {}, ...view));
  pane.scrollTop = 0;
  if (hadFocus) pane.focus();
  document.title = [opened?.short, byName("home").textContent].filter(Boolean).join(" · ");
  list.markOpened(opened);
}

function notFound(id, namesakes) {
  if (!namesakes.length) return [h("h1", {}, "No such class"), h("p", {}, `${id} may have been renamed. Search for it.`)];
  return [h("h1", {}, "Which one?"), longList(namesakes, (each) => link(each, each.id))];
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const inSearch = event.target === searchBox;
  const inList = inSearch || event.target === document.body || list.viewport.contains(event.target);
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
  if (event.key === "/" && !(inSearch && searchBox.value)) {
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Escape") {
    if (inSearch) for (const key of ["search", ...FILTERS]) byName(key).value = "";
    if (inSearch) refresh();
    searchBox.focus();
  } else if (steps && inList) {
    searchBox.focus();
    list.move(steps);
  } else if (event.key === "Enter" && inList && list.active) {
    location.hash = addressOf(list.active);
    pane.focus();
  } else {
    return;
  }
  event.preventDefault();
}

// The system's theme, until the reader picks one.
function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    byName("theme").textContent = isDark() ? "Light theme" : "Dark theme";
  };
  const remembering = (action) => {
    try {
      action();
    } catch {
      // Some browsers give local files no storage.
    }
  };
  remembering(() => (chosen = localStorage.getItem("system-model-theme")));
  byName("theme").addEventListener("click", () => {
    chosen = isDark() ? "light" : "dark";
    remembering(() => localStorage.setItem("system-model-theme", chosen));
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

for (const key of FILTERS) {
  const groups = [...groupBy(listed, (each) => each[key])].sort(([a], [b]) => compareText(a, b));
  for (const [value, members] of groups) byName(key).append(h("option", { value }, `${value} (${count(members.length)})`));
  byName(key).addEventListener("change", refresh);
}
byName("gaps").append(" ", muted(count(data.gaps.length)));
searchBox.addEventListener("input", refresh);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
setUpTheme();
refresh();
route();
