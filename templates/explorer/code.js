// The page of a function, a member, a constant or a channel: its callers, callees and users.

import { h, heading, link, muted, place, placeOf, row, section, titled } from "./dom.js";
import { marksOf } from "./marks.js";
import {
  contentsOf,
  data,
  descendantsOf,
  entriesAt,
  isMember,
  servedBy,
  usersOf,
} from "./model.js";
import { calleesView, callersView } from "./trails.js";

export const declaration = (each, name = each.short) =>
  h("code", {}, muted(each.before), h("b", {}, name), each.after);
export const linkedRow = (each) => row(link(each), placeOf(each));
const siteRow = (site) => row(link(site.source), place(site.file, site.line));

export function usersView(each) {
  return data.usedAs.map(([kind, title]) =>
    section(
      title[0].toUpperCase() + title.slice(1),
      usersOf(each).filter((site) => site.kind === kind),
      siteRow,
    ),
  );
}

export const isThatAll = (marks = []) =>
  titled("Is that all?", marks, h("p", { class: "muted" }, data.neverSeen));

export function codePage(each) {
  const namesakes = (classes) =>
    classes.flatMap(contentsOf).filter((member) => member.short === each.short);
  const runs = each.file && (each.kind === "function" || each.kind === "method");
  const overrides = isMember(each) ? namesakes(descendantsOf(each.parent)) : [];
  const overridesView = section("Overridden by", overrides, linkedRow, {
    marks: each.kind === "method" ? marksOf(each.parent, "descendants") : [],
  });
  return [
    heading(each),
    h("p", { class: "declaration" }, declaration(each)),
    isMember(each) && section("Overrides", namesakes(entriesAt(each.parent.mro)), linkedRow),
    overrides.length > 0 && overridesView,
    runs ? [callersView(each), calleesView(each)] : usersView(each),
    !runs && section("Handles", servedBy(each), linkedRow),
    !overrides.length && overridesView,
    isThatAll(runs ? [] : marksOf(each, "callers")),
  ];
}

export const channelPage = (each) => [
  heading(each),
  callersView(each, "Used by"),
  calleesView(each, "Leads to"),
  isThatAll(),
];
