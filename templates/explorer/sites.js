// The sites of a change or an upgrade, below the old and the new form of each cause.

import { address, parameters } from "./address.js";
import { badge, h, link, longList, muted, place, plural, row, section, titled } from "./dom.js";
import { codeAt, entries, groupBy, isWithin } from "./model.js";
import { byLine, fileAt, gravest, report, reportedSites } from "./report.js";

export const sentence = (text) =>
  text.split("\0").map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));
export const levelBadge = (level) => badge(level.replace("-", " "), `level ${level}`);
export const sitesAddress = (filters) => address({ sites: "", ...filters });
export const causeLink = (cause) =>
  h("a", { href: sitesAddress({ cause: cause.id }) }, sentence(cause.text));
const unitNamed = (name) => entries.find((each) => each.kind === "unit" && each.name === name);

// The words that the other side lacks are marked.
function sideView(title, text, other, tag) {
  const words = (whole) => (whole ?? "").split(/(\w+)/);
  const shared = new Set(words(other));
  const marked = words(text).map((word, at) =>
    at % 2 && other && !shared.has(word) ? h(tag, {}, word) : word,
  );
  return h("div", {}, muted(title), h("pre", {}, text ? marked : muted("(not there)")));
}

function siteView(same) {
  const [site] = same;
  const versions = same.map(({ version }) => version).filter(Boolean);
  const step = (file, line, text, holder = codeAt(file, line)) => [
    row(link(holder), place(file, line)),
    h("div", {}, sentence(text)),
  ];
  return [
    step(site.file, site.line, site.text, site.on_import ? site.file : undefined),
    levelBadge(gravest(same.map(({ level }) => level))),
    muted([site.user, site.note, versions.join(", ")].filter(Boolean).join(" · ")),
    site.chain.map(([path, line, text]) =>
      h("div", { class: "leaf" }, step(fileAt(path), line, text)),
    ),
  ];
}

function causeView(cause, sites) {
  const { old, new: now } = cause;
  return titled(
    causeLink(cause),
    cause.notes.map((text) => h("p", {}, sentence(text))),
    (old || now) &&
      h(
        "div",
        { class: "sides" },
        sideView("Before", old, now, "del"),
        sideView("Now", now, old, "ins"),
      ),
    cause.entry && h("p", {}, "Open ", link(cause.entry)),
    sites.length
      ? longList(cause.id, byLine(sites), siteView)
      : h("p", { class: "muted" }, "No site is known in what was read."),
  );
}

export function sitesPage() {
  const { user, cause, version } = Object.fromEntries(parameters());
  const sites = reportedSites.filter(
    (site) =>
      (!user || site.user === user) &&
      (!cause || site.cause.id === cause) &&
      (!version || site.version === version),
  );
  const byCause = groupBy(sites, (site) => site.cause);
  const causes = report.causes.filter((each) => (cause ? each.id === cause : byCause.has(each)));
  const unit = unitNamed(user);
  return [
    h("p", { class: "crumbs" }, h("a", { href: "#" }, report.title)),
    h(
      "h1",
      {},
      plural(byLine(sites).length, "site"),
      user && [" in ", unit ? link(unit) : user],
      version && ` with ${version}`,
    ),
    causes.map((each) => causeView(each, byCause.get(each) ?? [])),
  ];
}

export const sitesView = (part) =>
  section("Sites", byLine(reportedSites.filter(({ file }) => isWithin(file, part))), (same) => [
    siteView(same),
    h("div", {}, muted("Cause: "), causeLink(same[0].cause)),
  ]);
