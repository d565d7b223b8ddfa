// What a change or an upgrade breaks: the map, and users against causes or versions.

import { parameters } from "./address.js";
import { badge, count, h, longList, muted, plural, row, section, titled } from "./dom.js";
import { mapView } from "./map.js";
import { groupBy, root } from "./model.js";
import { opened } from "./parts.js";
import { byLine, gravest, report, reportedSites } from "./report.js";
import { causeLink, levelBadge, sentence, sitesAddress } from "./sites.js";

const FIRST_ROWS = 30;

function cellView(sites, filters, verdict = gravest(sites.map((site) => site.level))) {
  if (!verdict) return h("td", {});
  const words = verdict.replace("-", " ");
  const title = `${filters.user}: ${words}, ${plural(byLine(sites).length, "site")}`;
  const attributes = { class: `level ${verdict}`, href: sitesAddress(filters), title };
  const text = filters.version ? words : count(byLine(sites).length);
  return h("td", {}, h("a", { ...attributes, "aria-label": title }, text));
}

// A column for each user. A row is its heading and its cells.
function matrix(users, rows) {
  const head = users.map(({ name }) =>
    h("th", { scope: "col" }, h("a", { href: sitesAddress({ user: name }) }, name)),
  );
  const body = rows.map(([title, cells]) => h("tr", {}, h("th", { scope: "row" }, title), cells));
  const table = h("table", {}, h("tr", {}, h("td", {}), head), body);
  return h("div", { class: `matrix ${users.length > 3 ? "many" : ""}` }, table);
}

function versionsView() {
  const rows = report.versions.map(([version, users]) => [
    [version, users.some(({ admits }) => !admits) && muted(" not admitted")],
    report.users.map(({ name }) =>
      cellView(
        reportedSites.filter((site) => site.version === version && site.user === name),
        { user: name, version },
        users.find((user) => user.name === name)?.verdict,
      ),
    ),
  ]);
  return rows.length > 0 && titled("Users against versions", matrix(report.users, rows));
}

function causesView(byCause) {
  const causes = report.causes.filter((cause) => byCause.has(cause));
  const users = report.users.filter(({ name }) => reportedSites.some(({ user }) => user === name));
  const shown = parameters().has("causes") ? causes : causes.slice(0, FIRST_ROWS);
  const rows = shown.map((cause) => {
    const byUser = groupBy(byCause.get(cause), (site) => site.user);
    const cell = ({ name }) => cellView(byUser.get(name) ?? [], { user: name, cause: cause.id });
    return [causeLink(cause), users.map(cell)];
  });
  const levels = [...groupBy(reportedSites, (site) => site.level).keys()];
  const all = h("a", { href: "#verdicts&causes" }, `Show all ${count(causes.length)} causes`);
  return (
    rows.length > 0 &&
    titled(
      "Users against causes",
      h(
        "p",
        { class: "muted" },
        "A cell counts sites, and opens to them. ",
        levels.map(levelBadge),
      ),
      matrix(users, rows),
      shown.length < causes.length && h("p", {}, all),
    )
  );
}

export function verdictsPage() {
  const byCause = groupBy(reportedSites, (site) => site.cause);
  const [total, ...rest] = report.summary;
  const part = opened(root);
  return [
    h("h1", {}, report.title),
    h("p", { class: "summary" }, sentence(total)),
    rest.map((text) => h("p", {}, sentence(text))),
    report.caveats.length > 0 &&
      h("div", { class: "lack" }, longList("caveats", report.caveats, sentence)),
    versionsView(),
    part.map && !parameters().has("causes") && mapView(part)[0],
    causesView(byCause),
    section("Users", report.users, ({ name, verdict, note }) =>
      row(
        [h("a", { href: sitesAddress({ user: name }) }, name), " ", levelBadge(verdict)],
        muted(note),
      ),
    ),
    section(
      "Changes with no site here",
      report.causes.filter((cause) => !byCause.has(cause)),
      (cause) => [causeLink(cause), " ", cause.breaking && badge("breaking", "bad")],
    ),
  ];
}
