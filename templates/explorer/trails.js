// Trails that unfold, up to what runs something and down to what it runs. See graph/trails.py.

import { address, idOf } from "./address.js";
import { badge, fold, h, joined, link, longList, muted, place, row, section } from "./dom.js";
import { marksOf } from "./marks.js";
import { data, groupBy, stepsFrom, stepsInto, unique, withShortName } from "./model.js";

// A branch is the steps between two entries. It leads to `next`.
function branchesUp(each) {
  return [...groupBy(stepsInto(each), (step) => step.source)].map(([next, steps]) => {
    const hooks = unique(steps.map((step) => step.target));
    const through = hooks.includes(each) ? null : hooks[0];
    return { next, steps, through };
  });
}

// The overrides that may run in place of a hook are its first branches.
function branchesDown(each, overrides = []) {
  const followed = stepsFrom(each).filter((step) => step.target);
  return [
    ...overrides.map((next) => ({ next, steps: [], through: each })),
    ...[...groupBy(followed, (step) => step.target)].map(([next, steps]) => ({
      next,
      steps,
      overrides: unique(steps.flatMap((step) => step.overrides)),
    })),
  ];
}

// The calls that lead to no page, each by its name and lines.
function endsOf(each, kind, title) {
  const steps = stepsFrom(each).filter((step) => step.kind === kind);
  const named = ([name, found]) => [
    kind === "unknown" && withShortName(name).some((other) => other.file)
      ? h("a", { href: address({ q: name }), title: "Search for it" }, h("code", {}, name))
      : h("code", {}, name),
    found.map((step) => place(step.file, step.line, `:${step.line}`)),
  ];
  const calls = [...groupBy(steps, (step) => step.name)].map(named);
  return steps.length > 0 && h("div", { class: `end ${kind}` }, `${title}: `, joined(calls));
}

const UP = {
  list: "callers",
  branches: branchesUp,
  ends: () => [],
  none: "nothing else that was read leads here",
};
const DOWN = {
  list: "callees",
  branches: branchesDown,
  ends: (each) =>
    [endsOf(each, "outside", "In libraries"), endsOf(each, "unknown", "Not followed")].filter(
      Boolean,
    ),
  none: "calls nothing more",
};

function labelsOf({ next, steps, through, overrides }, direction) {
  const isClass = (through ?? next).kind === "class";
  const kinds = unique(steps.map(({ kind }) => kind !== "handler" && data.stepLabels[kind]));
  const amount = `${overrides?.length} ${isClass ? "subclass" : "override"}`;
  return [
    (next.kind === "channel" || next.kind === "handler") && badge(next.form, "role"),
    through && direction === DOWN && badge(isClass ? "subclass" : "override", "role"),
    through && direction === UP && badge(`through ${shortOf(through)}`, "role"),
    kinds.filter(Boolean).map((kind) => badge(kind, "role")),
    overrides?.length > 0 &&
      badge(`or ${amount}${overrides.length === 1 ? "" : isClass ? "es" : "s"}`, "role"),
    steps.length > 0 && steps.every((step) => step.perhaps) && badge("perhaps"),
    steps.length > 1 && muted(`${steps.length} places`),
  ];
}

const shortOf = (each) =>
  each.parent?.kind === "class" ? `${each.parent.short}.${each.short}` : each.short;

// A branch unfolds to the next ones, unless it came before on the way here.
function branchView(branch, direction, way) {
  const { next, steps } = branch;
  const key = [direction.list, ...way.map(idOf), idOf(next)].join(" ");
  const branches = direction.branches(next, branch.overrides);
  const ends = [...direction.ends(next), ...marksOf(next, direction.list, key)];
  const isEnd = !branches.length && !ends.length;
  const isStart = direction === UP && (next.kind === "handler" || next.form === "script");
  const why = isStart ? "starts here" : next.file === next ? "on import" : direction.none;
  const note = way.includes(next) ? "recursive" : isEnd && why;
  const { file, line } = steps[0] ?? next;
  const label = row(
    [link(next), " ", labelsOf(branch, direction), note && muted(` (${note})`)],
    file && place(file, line),
  );
  if (note) return h("div", { class: "leaf" }, label);
  return fold(key, label, () => [
    longList(key, branches, (each) => branchView(each, direction, [...way, next])),
    ends,
  ]);
}

function trailView(title, each, direction) {
  const draw = (branch) => branchView(branch, direction, [each]);
  return section(title, direction.branches(each), draw, {
    outro: direction.ends(each),
    marks: marksOf(each, direction.list),
  });
}

export const callersView = (each, title = "Callers") => trailView(title, each, UP);
export const calleesView = (each, title = "Calls") => trailView(title, each, DOWN);

// The entry points and registries that lead to a class or a module.
export const startsView = (each) =>
  section(
    "Reached through",
    branchesUp(each).filter(({ next }) => next.kind === "channel"),
    (branch) => branchView(branch, UP, [each]),
  );
