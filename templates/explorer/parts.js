// The pages of the workspace, units, packages and modules, and of the arrows between them.

import { addressOf } from "./address.js";
import {
  h,
  heading,
  joined,
  link,
  muted,
  place,
  plural,
  row,
  section,
  summaryOf,
  warning,
} from "./dom.js";
import {
  amount,
  arrowAddress,
  boxesOf,
  COUNTED,
  crosses,
  findingsAt,
  isHost,
  mapView,
  sizeOf,
} from "./map.js";
import { marksOf } from "./marks.js";
import {
  contentsOf,
  data,
  entries,
  entriesAt,
  findings,
  groupBy,
  holdersOf,
  imports,
  isMember,
  isWithin,
  root,
  stepsFrom,
} from "./model.js";
import { findingsSection } from "./notes.js";
import { report } from "./report.js";
import { sitesView } from "./sites.js";
import { calleesView, startsView } from "./trails.js";

// A map without arrows, where one box holds nearly everything, gives way to the map of that box.
export function opened(part) {
  if (part.map?.arrows.some(([, to]) => !isHost(entries[to]))) return part;
  const main = boxesOf(part).find(
    (each) => each.map && sizeOf(each).module >= 0.9 * sizeOf(part).module,
  );
  return main ? opened(main) : part;
}

// The other end of each import is told by its largest part that does not hold this one.
function neighbours(title, part, near, far) {
  const sites = imports.filter((site) => isWithin(site[near], part) && !isWithin(site[far], part));
  const groups = groupBy(sites, (site) =>
    holdersOf(site[far]).findLast((each) => !isWithin(part, each)),
  );
  return section(
    title,
    [...groups].sort((a, b) => b[1].length - a[1].length),
    ([other, found]) => {
      const href = near === "source" ? arrowAddress(part, other) : arrowAddress(other, part);
      return row(link(other), h("a", { href }, plural(found.length, "import")));
    },
    { marks: part === root ? [] : marksOf(part, near === "source" ? "imports" : "importers") },
  );
}

export function partPage(part) {
  const shown = opened(part);
  const way = holdersOf(shown).filter((each) => isWithin(each, part));
  const passedOver = way
    .slice(1)
    .flatMap(boxesOf)
    .filter((each) => !way.includes(each));
  const amounts = Object.keys(COUNTED)
    .filter((kind) => kind !== "unit" || sizeOf(part).unit > 1)
    .map((kind) => amount(part, kind));
  const hosts = entriesAt(shown.map?.rows.flat()).filter(isHost);
  const defined = part.file ? contentsOf(part).filter((each) => !isMember(each)) : [];
  const definitions = (title, kind) =>
    section(
      title,
      defined.filter((each) => each.kind === kind),
      (each) => [row(link(each, each.short), place(each.file, each.line)), summaryOf(each)],
      { marks: part.file && kind === "class" ? marksOf(part, "classes") : [] },
    );
  return [
    heading(part),
    h(
      "p",
      { class: "muted" },
      amounts.filter(Boolean).join(" · "),
      shown !== part &&
        shown.name !== part.name && [" · in ", h("a", { href: addressOf(shown) }, shown.name)],
      hosts.length > 0 && [" · rests on ", joined(hosts.map((each) => link(each)))],
    ),
    part === root &&
      data.selection !== "." &&
      warning(`This page covers ${data.selection}, and what is tied to it.`),
    shown.map && mapView(shown),
    part === root && marksOf(root, "imports"),
    section("Other parts", passedOver, (each) => link(each)),
    findingsSection(findings.filter((each) => isWithin(each.file, part))),
    part !== root && report && sitesView(part),
    [
      ["Classes", "class"],
      ["Functions", "function"],
      ["Tables", "table"],
      ["Handlers", "handler"],
      ["Constants", "constant"],
    ].map(([title, kind]) => definitions(title, kind)),
    part.file && [
      startsView(part),
      stepsFrom(part).length > 0 && calleesView(part, "Runs on import"),
    ],
    h(
      "div",
      { class: "columns" },
      neighbours("Depends on", part, "source", "target"),
      neighbours("Used by", part, "target", "source"),
    ),
    section("Entry points", (shown.unit ?? part).entryPoints ?? [], ([group, name, target]) =>
      row([h("b", {}, name), " ", h("code", {}, target)], muted(group)),
    ),
  ];
}

export function arrowPage(sources, to) {
  const from = sources.length === 1 && sources[0];
  const sites = imports.filter((site) => sources.some((each) => crosses(site, each, to)));
  const back = imports.filter((site) => crosses(site, to, from)).length;
  return [
    h("h1", {}, from ? link(from) : plural(sources.length, "part"), " → ", link(to)),
    back > 0 &&
      h(
        "p",
        {},
        h("a", { href: arrowAddress(to, from) }, `${plural(back, "import")} the other way`),
      ),
    findingsSection(sites.flatMap(findingsAt)),
    section("Imports", sites, (site) =>
      row(
        [link(site.source), muted(` ${site.kind} `), link(site.target, site.name)],
        place(site.file, site.line),
      ),
    ),
  ];
}
