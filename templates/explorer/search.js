// Finding entries by words. A result is an entry, its score (lower is better) and the reason.

import { entries, isMember, membersOf } from "./model.js";

const PREFERRED = ["class", "unit", "package", "table", "handler", "function", "module"];
const WAYS = [
  ["name", (item, word) => item.short === word],
  ["name", (item, word) => item.short.startsWith(word)],
  ["name", (item, word) => item.short.includes(word)],
  ["initials", (item, word) => item.initials === word],
  ["full name", (item, word) => item.name.includes(word)],
  ["public name", (item, word) => item.aliases.includes(word)],
  ["path", (item, word) => item.path.includes(word)],
  ["summary", (item, word) => item.summary.includes(word)],
];

const searchable = entries
  .filter((each) => each.kind !== "workspace" && (!each.beyond || each.outside))
  .map((each) => ({
    each,
    short: each.short.toLowerCase(),
    initials: each.kind === "class" ? each.short.replace(/[^A-Z]/g, "").toLowerCase() : "",
    name: isMember(each) ? "" : each.name.toLowerCase(),
    aliases: each.aliases?.join(" ").toLowerCase() ?? "",
    path: each.path?.toLowerCase() ?? "",
    summary: each.summary?.toLowerCase() ?? "",
    handicap: (PREFERRED.includes(each.kind) ? 0 : 1.5) + (each.outside ? 0.5 : 0),
  }))
  .sort((a, b) => a.short.length - b.short.length);

function wayOf(item, word) {
  for (let way = 0; way < WAYS.length; way++) if (WAYS[way][1](item, word)) return way;
  return -1;
}

// `Class.member`, where the member may be inherited.
function memberResults(query) {
  const [, owner, start] = query.match(/^(\S+)[.#]([^\s.#]*)$/) ?? [];
  if (!owner) return [];
  const isOwner = (item) =>
    item.short === owner || item.name === owner || item.aliases.split(" ").includes(owner);
  return searchable
    .filter((item) => item.each.kind === "class" && isOwner(item))
    .flatMap(({ each: holder }) =>
      membersOf(holder)
        .filter((member) => member.short.toLowerCase().startsWith(start))
        .map((each) => ({
          each,
          score: each.short.length === start.length ? -2 : -1,
          why: `${each.parent === holder ? "member of" : "inherited by"} ${holder.short}`,
        })),
    );
}

// Every word must match.
export function search(text) {
  const query = text.trim().toLowerCase();
  const words = query.split(/\s+/).filter(Boolean);
  const results = memberResults(query);
  for (const item of searchable) {
    let score = item.handicap;
    let weakest = 0;
    for (const word of words) {
      const way = wayOf(item, word);
      score += way < 0 ? Infinity : way;
      weakest = Math.max(weakest, way);
      if (way < 0) break;
    }
    if (score === Infinity || (!query && item.each.outside)) continue;
    if (item.name === query) score = 0;
    results.push({ each: item.each, score, why: query && `by ${WAYS[weakest][0]}` });
  }
  return results.sort((a, b) => a.score - b.score);
}
