// Gaps and findings: what is not known, and what is wrong.

import { badge, h, link, place, plural, prose, row, section } from "./dom.js";
import { codeAt, data, findings, gaps } from "./model.js";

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
      advice,
    );
  });
  const intro = `${plural(gaps.length, "thing")} could not be known without running the code.`;
  return [
    h("h1", {}, "Gaps"),
    h("p", { class: "summary" }, gaps.length ? intro : "There are no gaps."),
    groups,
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
