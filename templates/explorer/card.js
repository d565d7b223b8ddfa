// What the main pane shows: a card, the gaps, or the overview.

const place = (path, line) => h("code", { class: "muted" }, `${path}:${line}`);
const badge = (text, style = "") => h("span", { class: `badge ${style}` }, text);
const isPrivate = (member) => member[4];

function cardView(each) {
  const path = data.paths[each.path];
  const gaps = data.gaps.filter((gap) => gap[0] === path && gap[1] === each.line);
  const badges = each.outside
    ? [badge("outside the workspace")]
    : [
        each.role && badge(each.role, "role"),
        [each.kind, ...(each.traits ?? [])].filter((word) => word !== each.role).map((word) => badge(word)),
        badge(`unit ${each.unit}`),
        place(path, each.line),
      ];
  return [
    h("h1", {}, each.short),
    h("p", { class: "name" }, h("code", {}, each.name)),
    h("p", { class: "badges" }, badges),
    each.summary && h("p", { class: "summary" }, each.summary),
    gaps.map((gap) => h("p", { class: "warning" }, `Not known: ${gap[3]}`)),
    picture(each),
    !each.outside && h("dl", {}, facts(each)),
    ["Fields", "Attributes", "Methods"].map((title) => membersView(title, each)),
    ancestorsView(each),
    section("Descendants", descendantsOf(each), (child) => descendantView(child, each)),
    section("Uses", [...groupBy(each.uses, (site) => site.used)], ([used, sites]) => [
      link(used),
      muted(" ", [...new Set(sites.map((site) => site.kind))].join(", ")),
    ]),
    Object.entries(data.usedAs).map(([kind, title]) =>
      section(title, each.users.filter((site) => site.kind === kind), siteView),
    ),
  ];
}

function facts(each) {
  const evidence = (each.evidence ?? []).map(([role, confidence, pattern, rationale]) =>
    h("li", {}, `${role}, ${confidence} confidence, by pattern `, h("code", {}, pattern), muted(" ", rationale)),
  );
  return [
    [h("dt", {}, "role"), h("dd", {}, each.role ?? "none", muted(` (${each.why})`), h("ul", {}, evidence))],
    ...(each.details ?? []).map(([name, text]) => [h("dt", {}, name), h("dd", {}, h("code", {}, text))]),
  ];
}

function memberView([, name, before, after, , summary]) {
  const declaration = h("code", {}, muted(before), h("b", {}, name), after);
  return [declaration, summary && h("div", { class: "muted" }, summary)];
}

function membersView(title, each) {
  const members = each.members.filter((member) => member[0] === title);
  if (!members.length) return null;
  const hidden = members.filter(isPrivate);
  return h(
    "section",
    {},
    h("h2", {}, title, " ", muted(count(members.length))),
    longList(members.filter((member) => !isPrivate(member)), memberView),
    hidden.length > 0 && fold(`${count(hidden.length)} private`, () => longList(hidden, memberView)),
  );
}

function ancestorsView(each) {
  const hidden = new Set(each.members.map((member) => member[1]));
  const ancestors = ancestorsOf(each).map((ancestor) => {
    const members = ancestor.members.filter((member) => !hidden.has(member[1]));
    for (const member of members) hidden.add(member[1]);
    return { ancestor, members };
  });
  const draw = ({ ancestor, members }) => [
    link(ancestor),
    members.length > 0 && fold(plural(members.length, "inherited member"), () => longList(members, memberView)),
  ];
  return [
    section("Ancestors", ancestors, draw, "ol"),
    each.incomplete && h("p", { class: "warning" }, "Not all of its ancestors are known."),
  ];
}

function descendantView(child, root) {
  const through = child.bases.includes(root) ? "" : ` extends ${child.bases.map((base) => base.short).join(", ")}`;
  return [link(child), muted(through)];
}

function siteView(site) {
  const user = site.user ? link(site.user) : site.module;
  return [user, site.via && ` (${site.via})`, " ", place(data.paths[site.path], site.line)];
}

function gapsView() {
  const cards = new Map(listed.map((each) => [`${data.paths[each.path]}:${each.line}`, each]));
  const draw = ([path, line, , reason]) => {
    const card = cards.get(`${path}:${line}`);
    return [place(path, line), card && [" ", link(card, card.short)], h("div", {}, reason)];
  };
  const intro = data.gaps.length ? "What could not be known without running the code." : "There are no gaps.";
  const kinds = [...groupBy(data.gaps, (gap) => gap[2])];
  return [h("h1", {}, "Gaps"), h("p", {}, intro), kinds.map(([kind, gaps]) => section(kind, gaps, draw))];
}

function overview(filterByRole) {
  const roles = byRole(listed).map(([role, members]) => {
    const button = h("button", { type: "button" }, role, " ", muted(count(members.length)));
    button.addEventListener("click", () => filterByRole(role));
    return button;
  });
  const bases = listed.filter((each) => each.children.length > 1);
  bases.sort((a, b) => b.children.length - a.children.length);
  const key = (name) => h("kbd", {}, name);
  return [
    h("h1", {}, byName("home").textContent),
    h("p", {}, `${plural(listed.length, "class", "classes")}, `, h("a", { href: "#gaps" }, plural(data.gaps.length, "gap")), "."),
    h("p", { class: "muted" }, key("/"), " search, ", key("↑"), key("↓"), " choose, ", key("Enter"), " open, ", key("Esc"), " clear."),
    roles.length > 0 && h("section", {}, h("h2", {}, "Roles"), h("p", { class: "badges" }, roles)),
    section("Most extended", bases.slice(0, 15), (each) => [
      link(each),
      muted(" ", plural(each.children.length, "subclass", "subclasses")),
      each.summary && h("div", { class: "muted" }, each.summary),
    ]),
  ];
}
