// The page of a class.

import { declaration, isThatAll, linkedRow, usersView } from "./code.js";
import { box, boxLabel } from "./diagram.js";
import {
  badge,
  byId,
  count,
  fold,
  h,
  heading,
  joined,
  link,
  longList,
  muted,
  placeOf,
  plural,
  prose,
  row,
  section,
  summaryOf,
  warning,
} from "./dom.js";
import { marksOf } from "./marks.js";
import {
  descendantsOf,
  entriesAt,
  gaps,
  groupBy,
  membersOf,
  servedBy,
  subclassesOf,
  unique,
  usersOf,
  usesBy,
} from "./model.js";
import { startsView } from "./trails.js";

const PER_SIDE = 5;

// Parents above, subclasses below, users on the left and what it uses on the right.
function picture(focus) {
  const others = (found) => unique(found).filter((each) => each !== focus && !each.root);
  const owner = (each) => (each.parent?.kind === "class" ? each.parent : each);
  const side = (area, title, found, sectionId) => {
    if (!found.length) return null;
    const shown = found.slice(0, found.length > PER_SIDE ? PER_SIDE - 1 : PER_SIDE);
    const isAmbiguous = (each) =>
      [focus, ...shown].some((other) => other !== each && other.short === each.short);
    const boxes = shown.map((each) =>
      box(
        each,
        boxLabel(isAmbiguous(each) ? each.name : each.short),
        each.outside ? "outside" : "",
      ),
    );
    const more = h("button", { type: "button" }, `${count(found.length - shown.length)} more`);
    more.addEventListener("click", () => byId(sectionId).querySelector("li").focus());
    return h(
      "div",
      { class: `side ${area}` },
      h("small", {}, title),
      h("div", {}, boxes, found.length > shown.length && more),
    );
  };
  const sides = [
    side("above", "extends", others(entriesAt(focus.bases)), "Ancestors"),
    side("left", "used by", others(usersOf(focus).map((site) => owner(site.source))), "users"),
    side("right", "uses", others(usesBy(focus).map((site) => owner(site.target))), "Uses"),
    side("below", "extended by", others(subclassesOf(focus)), "Descendants"),
  ];
  return (
    sides.some(Boolean) &&
    h(
      "figure",
      { class: "picture" },
      h("div", { class: "box focus" }, boxLabel(focus.short)),
      sides,
    )
  );
}

function factsView(each) {
  const evidence = (each.evidence ?? []).map(([role, confidence, pattern, rationale]) =>
    h(
      "div",
      {},
      `${role}, ${confidence} confidence, by pattern `,
      h("code", {}, pattern),
      muted(" ", prose(rationale)),
    ),
  );
  return h(
    "dl",
    {},
    [h("dt", {}, "role"), h("dd", {}, each.role ?? "none", muted(` (${each.why})`), evidence)],
    (each.details ?? []).map(([name, text]) => [
      h("dt", {}, name),
      h("dd", {}, h("code", {}, text)),
    ]),
  );
}

function membersView(each) {
  const members = membersOf(each);
  const ancestors = entriesAt(each.mro);
  // The special methods of outside classes are not listed, and some have no list at all.
  const mayHide = (member) =>
    ancestors
      .slice(0, Math.max(0, ancestors.indexOf(member.parent)))
      .find((ancestor) => ancestor.outside && (ancestor.opaque || member.short.startsWith("__")));
  const draw = (member) => {
    const origin =
      member.parent !== each &&
      muted(
        " from ",
        link(member.parent, member.parent.short),
        mayHide(member) && `, unless ${mayHide(member).short} has it`,
      );
    return [
      row([declaration(member, link(member, member.short)), origin], placeOf(member)),
      summaryOf(member),
    ];
  };
  const own = members.filter((member) => member.parent === each);
  const open = (kind) => own.filter((member) => member.kind === kind && !member.private);
  const hidden = own.filter((member) => member.private);
  const required = members.filter(
    (member) => member.hook || each.toImplement?.includes(member.short),
  );
  const unlisted = (each.toImplement ?? []).filter(
    (name) => !members.some((member) => member.short === name),
  );
  const why = (member) =>
    badge(each.toImplement?.includes(member.short) ? "abstract" : "raises NotImplementedError");
  return [
    section("To implement", [...required, ...unlisted], (member) =>
      member.short ? [draw(member), why(member)] : h("code", {}, member),
    ),
    section("Fields", open("field"), draw),
    section(each.outside ? "Members" : "Attributes", open("attribute"), draw),
    section("Methods", open("method"), draw),
    hidden.length > 0 &&
      fold("private", plural(hidden.length, "private member"), () =>
        longList("private", hidden, draw),
      ),
    section(
      "Inherited",
      members.filter((member) => member.parent !== each && !member.parent.root),
      draw,
      { marks: marksOf(each, "members") },
    ),
  ];
}

export function classPage(each) {
  const traits = (each.traits ?? [])
    .filter((word) => word !== each.role)
    .map((word) => badge(word));
  const ownGaps = gaps.filter((gap) => gap.file === each.file && gap.line === each.line);
  const served = servedBy(each).map((other) => [`${other.kind} `, link(other)]);
  return [
    heading(
      each,
      each.role && badge(each.role, "role"),
      traits,
      each.outside && badge("outside the workspace"),
    ),
    served.length > 0 && h("p", {}, "Behind the ", joined(served)),
    ownGaps.map((gap) => warning("Not known: ", prose(gap.text))),
    picture(each),
    !each.outside && factsView(each),
    membersView(each),
    section(
      "Ancestors",
      entriesAt(each.mro),
      (ancestor) =>
        ancestor.opaque
          ? row(link(ancestor), muted("not all members are known"))
          : linkedRow(ancestor),
      { marks: marksOf(each, "ancestors") },
    ),
    each.incomplete && warning("Not all of its ancestors and members are known."),
    section("Descendants", descendantsOf(each), linkedRow, { marks: marksOf(each, "descendants") }),
    startsView(each),
    section("Uses", [...groupBy(usesBy(each), (site) => site.target)], ([used, sites]) =>
      row(link(used), muted(unique(sites.map((site) => site.kind)).join(", "))),
    ),
    h("div", { id: "users" }, usersView(each)),
    isThatAll(marksOf(each, "users")),
  ];
}
