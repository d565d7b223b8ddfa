// The page of a host outside the workspace: what is used of it, and by whom.

import {
  badge,
  fold,
  h,
  heading,
  link,
  longList,
  muted,
  place,
  plural,
  row,
  section,
} from "./dom.js";
import { marksOf, markView } from "./marks.js";
import { data, entries, groupBy, root, unique } from "./model.js";

const HOWS = ["extends", "registers with", "overrides", "imports", "calls"];

const unitsOf = (uses) => unique(uses.map((use) => use.file.unit));
const byMostUnits = ([, a], [, b]) => unitsOf(b).length - unitsOf(a).length || b.length - a.length;

function useView(use) {
  return row(
    [link(use.user), muted(` ${use.how} `), h("code", {}, use.name)],
    place(use.file, use.line),
  );
}

const foldOf = (key, label, uses) => fold(key, label, () => longList(key, uses, useView));

function nameView([name, uses]) {
  const units = unitsOf(uses).length;
  const hows = HOWS.filter((how) => uses.some((use) => use.how === how));
  const label = row(
    [
      h("code", {}, name),
      " ",
      uses[0].isPrivate && badge("private", "cycle"),
      muted(` ${hows.join(", ")}`),
    ],
    muted(plural(uses.length, "place"), units > 1 && ` in ${units} units`),
  );
  return foldOf(`name ${name}`, label, uses);
}

const unitView =
  (list) =>
  ([unit, uses]) => {
    const names = plural(unique(uses.map((use) => use.name)).length, "name");
    return foldOf(`${list} ${unit.name}`, row(link(unit), muted(names)), uses);
  };

export function hostPage(host) {
  const uses = host.uses.map(([file, line, user, how, name, isPrivate]) => ({
    file: entries[file],
    user: entries[user ?? file],
    line,
    how,
    name,
    isPrivate,
  }));
  const grouped = (found, keyOf) => [...groupBy(found, keyOf)].sort(byMostUnits);
  const names = grouped(uses, (use) => use.name);
  const isPlugged = ([, found]) => found.some((use) => HOWS.indexOf(use.how) < 3);
  const byUnit = (found) => grouped(found, (use) => use.file.unit);
  const marks = (list) => [
    markView(list, ...data.hostMarks[host.version ? "pinned" : "unpinned"]),
    ...marksOf(root, "imports", list),
  ];
  return [
    heading(host, badge("outside the workspace"), host.version && badge(host.version)),
    section("Extended or registered with", names.filter(isPlugged), nameView),
    section(
      "Users of its private names",
      byUnit(uses.filter((use) => use.isPrivate)),
      unitView("private"),
      { marks: marks("private") },
    ),
    section(
      "Also used",
      names.filter((each) => !isPlugged(each)),
      nameView,
      { marks: marks("used") },
    ),
    section("Used by", byUnit(uses), unitView("all"), { marks: marksOf(root, "imports") }),
  ];
}
