// Gaps and findings: what is not known, and what is wrong.

import {
  badge,
  fold,
  h,
  link,
  longList,
  place,
  plural,
  prose,
  row,
  section,
  titled,
} from "./dom.js";
import { marksOf } from "./marks.js";
import { codeAt, data, findings, gaps, groupBy, root, unknownCalls } from "./model.js";

export function noteView({ file, line, text, detail }) {
  return [
    row(link(codeAt(file, line)), place(file, line)),
    h("div", {}, prose(text)),
    detail && h("pre", {}, detail),
  ];
}

export const findingsSection = (found) =>
  section("Findings", found, (each) => [badge(each.kind, "bad"), noteView(each)]);

export function gapsPage() {
  const groups = Object.entries(data.advice).map(([kind, [unknown, effect, nextStep]]) => {
    const advice = h(
      "div",
      { class: "advice" },
      h("p", {}, h("b", {}, "Does it matter? "), prose(effect)),
      h("p", {}, h("b", {}, "Next step: "), prose(nextStep)),
    );
    return section(
      unknown,
      gaps.filter((gap) => gap.kind === kind),
      noteView,
      { intro: advice },
    );
  });
  const [calls, pins] = [unknownCalls(), marksOf(root, "pins")];
  const byName = [...groupBy(calls, (call) => call.name)].sort((a, b) => b[1].length - a[1].length);
  const callsNamed = ([name, found]) =>
    fold(name, [h("code", {}, name), ` in ${plural(found.length, "place")}`], () =>
      longList(name, found, (call) => row(link(call.source), place(call.file, call.line))),
    );
  const isComplete = !gaps.length && !pins.length && !calls.length;
  const intro = "What could not be known without running the code, or without its libraries.";
  return [
    h("h1", {}, "Gaps"),
    h("p", { class: "summary" }, isComplete ? "There are no gaps." : intro),
    !root.lacks.pins && pins,
    root.lacks.pins &&
      titled(
        "Bases from libraries",
        h("p", {}, "Roles, inherited members and lists of descendants may be incomplete."),
        pins,
      ),
    groups,
    section("Names of calls that could not be followed", byName, callsNamed, {
      intro: marksOf(root, "calls")[0],
    }),
  ];
}

export function findingsPage() {
  const from = (evaluator) => findings.filter((each) => each.kind === evaluator);
  return [
    h("h1", {}, "Findings"),
    h(
      "p",
      { class: "summary" },
      "What the rules and the wiring check find, with all that a baseline accepts.",
    ),
    section("Breaches of rules", from("rules"), noteView),
    section("Wiring", from("wiring"), noteView),
  ];
}
