"use strict";
// The data of data.py, linked both ways, and searching it.

const data = JSON.parse(document.getElementById("data").textContent);
const classes = data.classes;
const listed = classes.slice(0, data.listed);
const byId = new Map();
const NO_ROLE = { contested: "contested role", "ancestry-unknown": "role unknown" };

for (const each of classes) {
  each.outside = each.unit === undefined;
  each.id = each.outside ? each.name : `${each.unit}:${each.name}`;
  each.group = each.role ?? NO_ROLE[each.basis] ?? "no role";
  each.members ??= [];
  Object.assign(each, { children: [], uses: [], users: [] });
  byId.set(each.id, each);
}
for (const each of classes) {
  each.bases = (each.bases ?? []).map((position) => classes[position]);
  for (const base of each.bases) base.children.push(each);
}
for (const [source, kind, target, via, path, line] of data.sites) {
  const user = typeof source === "number" ? classes[source] : null;
  const site = { user, module: user ? null : source, kind, used: classes[target], via, path, line };
  site.used.users.push(site);
  user?.uses.push(site);
}

const ancestorsOf = (each) => (each.mro ?? []).map((position) => classes[position]);
const compareText = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

function descendantsOf(each) {
  const found = new Set(each.children);
  for (const child of found) for (const next of child.children) found.add(next);
  return [...found];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Classes with a role come first, the largest group leading.
function byRole(items) {
  return [...groupBy(items, (each) => each.group)].sort(
    ([a, inA], [b, inB]) => !inA[0].role - !inB[0].role || inB.length - inA.length || compareText(a, b),
  );
}

const searchable = classes
  .filter((each, position) => position < data.listed || each.outside)
  .map((each) => ({
    each,
    short: each.short.toLowerCase(),
    names: `${each.id} ${each.public ?? ""} `.toLowerCase(),
    initials: each.short.replace(/[^A-Z]/g, "").toLowerCase(),
    text: `${each.summary ?? ""} ${each.members.map((member) => member[1]).join(" ")}`.toLowerCase(),
  }))
  .sort((a, b) => compareText(a.short, b.short) || compareText(a.names, b.names));

// Lower is better; undefined is no match.
function rank(entry, word) {
  if (entry.short === word) return 0;
  if (word.endsWith(entry.short) && entry.names.includes(`${word} `)) return 0;
  if (entry.short.startsWith(word)) return 1;
  if (entry.short.includes(word)) return 2;
  if (entry.initials === word) return 3;
  if (entry.names.includes(word)) return 4;
  if (entry.text.includes(word)) return 5;
  return undefined;
}

// Every word must match. Classes outside the workspace are found by a search only.
function search(query, filters) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = Object.entries(filters).filter(([, value]) => value);
  const found = [];
  for (const entry of searchable) {
    const { each } = entry;
    if (each.outside && (!words.length || wanted.length)) continue;
    if (!wanted.every(([key, value]) => each[key] === value)) continue;
    const score = words.reduce((sum, word) => sum + rank(entry, word), each.outside ? 0.5 : 0);
    if (!Number.isNaN(score)) found.push({ each, score });
  }
  return found.sort((a, b) => a.score - b.score).map(({ each }) => each);
}
