// The map of a part: its own parts, and the dependencies between them.

import { address, idOf, parameters } from "./address.js";
import { arrowsOf, box, boxLabel, diagram } from "./diagram.js";
import { badge, count, h, joined, link, muted, plural, row, section } from "./dom.js";
import {
  entries,
  entriesAt,
  findings,
  findingsIn,
  groupBy,
  holdersOf,
  imports,
  isWithin,
  listed,
} from "./model.js";
import { report, reportedSites, verdictOf } from "./report.js";

export const COUNTED = {
  unit: "units",
  module: "modules",
  class: "classes",
  function: "functions",
  table: "tables",
  handler: "handlers",
};
const FEW_BOXES = 12;
const sizes = new Map();

export function sizeOf(part) {
  if (!sizes.size) {
    for (const each of listed.filter((entry) => entry.kind in COUNTED)) {
      for (const holder of holdersOf(each.parent)) {
        if (!sizes.has(holder)) sizes.set(holder, {});
        sizes.get(holder)[each.kind] = (sizes.get(holder)[each.kind] ?? 0) + 1;
      }
    }
  }
  return sizes.get(part) ?? {};
}

export const amount = (part, kind) =>
  sizeOf(part)[kind] && plural(sizeOf(part)[kind], kind, COUNTED[kind]);
export const isHost = (each) => each.kind === "host";
export const boxesOf = (part) =>
  entriesAt(part.map && [...part.map.rows.flat(), ...part.map.apart]).filter(
    (each) => !isHost(each),
  );
export const findingsAt = (site) => findingsIn(site.file).filter((each) => each.line === site.line);
const brokenLines = groupBy(
  reportedSites.filter((site) => site.level === "broken"),
  (site) => site.file,
);
const brokenImports = imports.filter(
  (site) =>
    findingsAt(site).length || brokenLines.get(site.file)?.some(({ line }) => line === site.line),
);
export const crosses = (site, from, to) => isWithin(site.source, from) && isWithin(site.target, to);
const partId = (part) => `${part.kind}:${idOf(part)}`;
export const arrowAddress = (from, to) =>
  address({ from: [from].flat().map(partId).join("\0"), to: partId(to) });

// The start that many names share, as plugins' names often do, is set apart from the rest.
function sharedStarts(parts) {
  const starts = (name) => [...name.matchAll(/[-_]/g)].map(({ index }) => name.slice(0, index + 1));
  const sharing = groupBy(
    parts.filter((each) => each.kind === "unit").flatMap((each) => starts(each.short)),
    (start) => start,
  );
  return ({ short }) => starts(short).findLast((start) => sharing.get(start)?.length >= 5) ?? "";
}

// Plugins that nothing uses, and that are named alike and rest on the same parts, share a frame.
function bundlesOf(part, arrows, startOf) {
  if (boxesOf(part).length <= FEW_BOXES) return [];
  const leaving = groupBy(arrows, (arrow) => arrow.from);
  const used = new Set(arrows.map((arrow) => arrow.to));
  const direct = (each) => (leaving.get(each) ?? []).filter((arrow) => arrow.course === "direct");
  const likeness = (each) =>
    [
      startOf(each),
      ...direct(each)
        .map(({ to }) => idOf(to))
        .sort(),
    ].join("|");
  const groups = groupBy(
    boxesOf(part).filter((each) => !used.has(each)),
    likeness,
  );
  return [...groups.values()]
    .filter((members) => members.length > 2)
    .map((members) => {
      const bundle = { members, label: startOf(members[0]) && `${startOf(members[0])}…` };
      bundle.arrows = [...groupBy(members.flatMap(direct), (arrow) => arrow.to)].map(
        ([to, shared]) => ({
          from: bundle,
          to,
          weight: shared.reduce((sum, arrow) => sum + arrow.weight, 0),
          course: "direct",
          href: arrowAddress(members, to),
          title: `Each of these ${members.length} → ${to.short}`,
        }),
      );
      return bundle;
    });
}

export function mapView(part) {
  const showAll = parameters().has("all");
  const inCycle = new Set(entriesAt(part.map.cycles?.flat()));
  const startOf = sharedStarts(boxesOf(part));
  const arrows = arrowsOf(part.map).map((arrow) => ({
    ...arrow,
    href: arrowAddress(arrow.from, arrow.to),
    title: `${arrow.from.short} → ${arrow.to.short}: ${plural(arrow.weight, "import")}`,
    broken: brokenImports.some((site) => crosses(site, arrow.from, arrow.to)),
  }));
  const drawBox = (each, bundle) => {
    if (isHost(each)) {
      const isPrivate = ([file, , , , , hidden]) => hidden && isWithin(entries[file], part);
      const note = each.uses.some(isPrivate) ? "host, private names used" : "host";
      return box(each, [boxLabel(each.short), h("small", {}, note)], "outside");
    }
    const found = findings.filter((finding) => isWithin(finding.file, each)).length;
    const size = amount(each, "module") || amount(each, "class") || amount(each, "function");
    const verdict = verdictOf(each);
    const replaced =
      each.kind === "unit" &&
      Object.entries(report?.replaced ?? {}).find(([name]) => name === each.name);
    const content = [
      !bundle && h("small", {}, startOf(each)),
      boxLabel(each.short.slice(startOf(each).length)),
      h("small", { class: "size" }, each.beyond ? "not selected" : size),
      verdict && h("small", { class: "verdict" }, verdict.replace("-", " ")),
      replaced && h("small", { class: "verdict" }, replaced[1]),
      found > 0 && h("span", { class: "mark", title: plural(found, "finding") }, count(found)),
    ];
    return box(
      each,
      content,
      `${inCycle.has(each) ? "cyclic" : ""} ${each.beyond ? "outside" : ""} ${verdict ? `level ${verdict}` : ""}`,
    );
  };
  const bundles = showAll ? [] : bundlesOf(part, arrows, startOf);
  const shared = bundles.flatMap((bundle) => bundle.arrows);
  const canvas = diagram({
    layout: part.map,
    arrows: [...shared, ...arrows],
    drawBox,
    showAll,
    bundles,
  });
  const hidden = canvas.querySelectorAll(".minor").length;
  const toggled = address({ ...Object.fromEntries(parameters()), all: showAll ? undefined : "" });
  const legend = h(
    "figcaption",
    {},
    h("span", { class: "key" }, "depends on"),
    arrows.some((arrow) => isHost(arrow.to)) && h("span", { class: "key host" }, "outside host"),
    inCycle.size > 0 && h("span", { class: "key cyclic" }, "in a cycle"),
    inCycle.size > 0 && h("span", { class: "key upward" }, "closes a cycle"),
    arrows.some((arrow) => arrow.broken) &&
      h("span", { class: "key broken" }, report ? "an import fails" : "has a finding"),
    h("span", {}, "Point at a box for all its arrows. Click a box or an arrow to open it."),
    (hidden > 0 || showAll) &&
      h(
        "a",
        { href: toggled },
        showAll ? "Main arrows only" : `Show ${plural(hidden, "more arrow")}`,
      ),
  );
  return [
    h("figure", {}, arrows.length > 0 && legend, canvas),
    section("Cycles", part.map.cycles, (ring) =>
      joined(entriesAt(ring).map((each) => link(each, each.short))),
    ),
    section(
      "Dependencies within",
      arrows.filter((arrow) => !isHost(arrow.to)),
      (arrow) =>
        row(
          [
            h("a", { href: arrow.href }, `${arrow.from.short} → ${arrow.to.short}`),
            " ",
            arrow.course === "upward" && badge("closes a cycle", "cycle"),
            arrow.broken && badge(report ? "an import fails" : "has a finding", "bad"),
          ],
          muted(plural(arrow.weight, "import")),
        ),
    ),
  ];
}
