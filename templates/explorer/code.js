// The page of a function, a member or a constant: its callers, callees and users.

import { idOf } from "./address.js";
import {
  fold,
  h,
  heading,
  link,
  longList,
  muted,
  place,
  placeOf,
  plural,
  row,
  section,
  titled,
} from "./dom.js";
import {
  callersOf,
  callsBy,
  contentsOf,
  data,
  descendantsOf,
  entries,
  entriesAt,
  groupBy,
  isMember,
  servedBy,
  unresolved,
  usersOf,
} from "./model.js";

const CALLERS = { sites: callersOf, end: "source" };
const CALLEES = { sites: callsBy, end: "target" };

export const declaration = (each, name = each.short) =>
  h("code", {}, muted(each.before), h("b", {}, name), each.after);
export const linkedRow = (each) => row(link(each), placeOf(each));
const siteRow = (site) => row(link(site.source), place(site.file, site.line));
const stepsFrom = (each, direction) => [
  ...groupBy(direction.sites(each), (site) => site[direction.end]),
];

// One step of a call tree. It unfolds to the next, unless it came before on the way here.
function stepView([each, sites], direction, way) {
  const lines = sites.length > 1 && muted(` ${sites.length} calls`);
  const again = way.includes(each);
  const label = row(
    [link(each), lines, again && muted(" (recursive)")],
    place(sites[0].file, sites[0].line),
  );
  if (again || !direction.sites(each).length) return h("div", { class: "leaf" }, label);
  const key = [direction.end, ...way.map(idOf), idOf(each)].join(" ");
  return fold(key, label, () =>
    longList(key, stepsFrom(each, direction), (step) => stepView(step, direction, [...way, each])),
  );
}

const callTree = (title, each, direction) =>
  section(title, stepsFrom(each, direction), (step) => stepView(step, direction, [each]));
export const calleesView = (each, title = "Calls") => callTree(title, each, CALLEES);

export function usersView(each) {
  return data.usedAs.map(([kind, title]) =>
    section(
      title[0].toUpperCase() + title.slice(1),
      usersOf(each).filter((site) => site.kind === kind),
      siteRow,
    ),
  );
}

// The reasons of graph/doubts.py.
export function doubtsView(each) {
  const sites = unresolved.filter((call) => call.name === each.short);
  const files = entries.filter((module) => module.mentions?.includes(each.short));
  const reason = (key, items, words, draw) =>
    items.length > 0 && fold(key, words, () => longList(key, items, draw));
  const reasons = [
    reason(
      "unresolved",
      sites,
      `${plural(sites.length, "call")} of that name with an unknown target`,
      (call) => row(call.caller, place(call.file, call.line)),
    ),
    reason(
      "mentions",
      files,
      `${plural(files.length, "file")} with that word in a string or on an unknown object`,
      linkedRow,
    ),
    reason(
      "unread",
      data.unread,
      `${plural(data.unread.length, "place")} that could not be read`,
      (path) => path,
    ),
  ];
  return reasons.some(Boolean) && titled("There may be more users", reasons);
}

export function codePage(each) {
  const namesakes = (classes) =>
    classes.flatMap(contentsOf).filter((member) => member.short === each.short);
  const overrides = isMember(each) ? namesakes(entriesAt(each.parent.mro)) : [];
  const unknown = unresolved.filter((call) => call.file === each.file && call.caller === each.name);
  const isUnused = !callersOf(each).length && !usersOf(each).length && !servedBy(each).length;
  return [
    heading(each),
    h("p", { class: "declaration" }, declaration(each)),
    section("Handles", servedBy(each), linkedRow),
    section("Overrides", overrides, linkedRow),
    isMember(each) && section("Overridden by", namesakes(descendantsOf(each.parent)), linkedRow),
    callTree("Callers", each, CALLERS),
    section("Callers of what it overrides", overrides.flatMap(callersOf), siteRow),
    usersView(each),
    isUnused && h("p", { class: "muted" }, "No direct user is known."),
    doubtsView(each),
    calleesView(each),
    section("Calls with an unknown target", unknown, (call) =>
      row(h("code", {}, call.name), place(call.file, call.line)),
    ),
  ];
}
