// What a list may lack, and the next step. graph/doubts.py decides; this only draws.

import { idOf } from "./address.js";
import { fold, h, link, longList, muted, place, prose, row } from "./dom.js";
import { codeAt, data, entries } from "./model.js";

// With `items`, it unfolds to them.
export function markView(key, text, nextStep, items = [], draw = undefined) {
  const words = [prose(text), nextStep && muted(" Next: ", prose(nextStep))];
  const list = () => longList(key, items, draw);
  return h("div", { class: "lack" }, items.length ? fold(key, words, list) : words);
}

function originView([file, line, source, note]) {
  const holder = entries[source] ?? codeAt(entries[file], line);
  return row([link(holder), note && muted(" ", prose(note))], place(entries[file], line));
}

// `list` names one of the lists of an entry, such as "callers".
export function marksOf(each, list, way = "") {
  const marks = (each.lacks[list] ?? []).map((number) => {
    const [text, nextStep, places] = data.marks[number];
    return markView([way, list, idOf(each), text].join(" "), text, nextStep, places, originView);
  });
  if (data.partial) marks.push(markView(list, ...data.partial));
  const beyond = `It lies outside ${data.selection}, so only its ties to that folder are listed.`;
  return each.beyond && each.file
    ? [...marks, markView(list, beyond, "Run `system-model html` on the whole workspace.")]
    : marks;
}
