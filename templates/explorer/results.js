// The page of a search, with its filters.

import { address, parameters } from "./address.js";
import {
  badge,
  count,
  fold,
  h,
  link,
  longList,
  muted,
  plural,
  prose,
  row,
  summaryOf,
  warning,
} from "./dom.js";
import { marksOf, markView } from "./marks.js";
import { data, groupBy, root, unique } from "./model.js";
import { search } from "./search.js";

const FILTERS = [
  { key: "kind", all: "All kinds", of: (each) => each.form ?? each.kind },
  { key: "in", all: "All units", of: (each) => each.unit?.name },
  { key: "role", all: "All roles", of: (each) => each.role },
];

// Each choice is counted among the results that the other filters leave.
function filterView(filter, results, given) {
  const counts = new Map(given.get(filter.key) ? [[given.get(filter.key), 0]] : []);
  for (const { each } of results) {
    const value = filter.of(each);
    if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
    if (!each.undecided) continue;
    for (const open of each.undecided[filter.key] ?? []) counts.set(open, counts.get(open) ?? 0);
  }
  const options = [...counts.keys()]
    .sort()
    .map((value) => h("option", { value }, `${value} (${count(counts.get(value))})`));
  const select = h(
    "select",
    { id: filter.key, "aria-label": filter.all },
    h("option", { value: "" }, filter.all),
    options,
  );
  select.value = given.get(filter.key) ?? "";
  select.addEventListener("change", () => {
    location.hash = address({
      ...Object.fromEntries(given),
      [filter.key]: select.value || undefined,
    });
  });
  return select;
}

function resultView({ each, why }) {
  return [
    row(
      [
        link(each, h("b", {}, each.short)),
        " ",
        badge(each.form ?? each.kind),
        each.role && badge(each.role, "role"),
      ],
      muted(why),
    ),
    h("div", { class: "place" }, each.path ?? each.targetName ?? each.name),
    summaryOf(each),
  ];
}

// Those that pass each filter, or of which that could not be decided.
function undecidedView(all, results, active, given) {
  if (!active.length) return null;
  const certain = new Set(results);
  const mayPass = ({ each }) =>
    active.every(
      ({ key, of }) =>
        of(each) === given.get(key) || each.undecided?.[key]?.includes(given.get(key)),
    );
  const open = all.filter(
    (result) => result.each.undecided && !certain.has(result) && mayPass(result),
  );
  if (!open.length) return null;
  const text = `For ${plural(open.length, "more class", "more classes")} this could not be decided.`;
  const marksFor = ({ each }) => (each.lacks.ancestors ?? []).map((at) => data.marks[at]);
  const nextSteps = unique(open.flatMap(marksFor).map(([, nextStep]) => nextStep));
  const why = (result) => marksFor(result)[0]?.[0] ?? `Of its role: ${result.each.why}.`;
  const groups = [...groupBy(open, why)].sort((a, b) => b[1].length - a[1].length);
  const draw = ([cause, found]) =>
    fold(cause, row(prose(cause), muted(plural(found.length, "class", "classes"))), () =>
      longList(cause, found, resultView),
    );
  const nextStep = nextSteps.join(" Or: ") || "Open a class for its evidence.";
  return h("div", { id: "undecided" }, markView("undecided", text, nextStep, groups, draw));
}

export function resultsPage() {
  const given = parameters();
  const all = search(given.get("q"));
  const active = FILTERS.filter(({ key }) => given.get(key));
  const passing = (filters) =>
    filters.reduce((left, { key, of }) => {
      const wanted = given.get(key);
      return left.filter(({ each }) => of(each) === wanted);
    }, all);
  const results = passing(active);
  const hidden = all.length - results.length;
  const clear = h("a", { href: address({ q: given.get("q") }) }, "Clear the filters");
  return [
    h("h1", { id: "count", role: "status" }, plural(results.length, "result")),
    h(
      "p",
      { class: "badges" },
      FILTERS.map((filter) =>
        filterView(filter, passing(active.filter((other) => other !== filter)), given),
      ),
    ),
    hidden > 0 &&
      (results.length ? muted : warning)(`The filters hide ${plural(hidden, "result")}. `, clear),
    undecidedView(all, results, active, given),
    h("div", { id: "results" }, longList("results", results, resultView)),
    marksOf(root, "classes"),
  ];
}
