// Addresses, and what the browser's history remembers of each visit.

import { data, entries, isMember, root, withShortName } from "./model.js";

export const PAGE_KEYS = [
  "unit",
  "package",
  "module",
  "file",
  "class",
  "member",
  "function",
  "constant",
  "table",
  "handler",
  "channel",
  "host",
];

const keyOf = (each) => (isMember(each) ? "member" : each.kind);
const encode = (text) => encodeURIComponent(text).replaceAll("%3A", ":").replaceAll("%2F", "/");

export function idOf(each) {
  if (each.id) return each.id;
  if (each.kind === "table") return idOf(entries[each.target]);
  if (each.kind === "unit") return each.name;
  return each.path ?? (each.unit ? `${each.unit.name}:${each.name}` : each.name);
}

export function address(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return `#${given.map(([key, value]) => (value ? `${key}=${encode(value)}` : key)).join("&")}`;
}

export const MAP = data.verdicts ? "#map" : "#";
export const addressOf = (each) => (each === root ? MAP : address({ [keyOf(each)]: idOf(each) }));
export const parameters = () => new URLSearchParams(location.hash.slice(1));

// What a name in an address may mean: an id, else a full or public name, else a short one.
export function named(key, name) {
  const candidates = entries.filter((each) => keyOf(each) === key);
  const readings = [
    () => candidates.filter((each) => idOf(each) === name),
    () => candidates.filter((each) => each.name === name || each.aliases?.includes(name)),
    () => withShortName(name).filter((each) => keyOf(each) === key),
    () => candidates.filter((each) => each.name.endsWith(`.${name}`)),
  ];
  for (const reading of readings) {
    const found = reading();
    if (found.length) return found;
  }
  return [];
}

export const recalled = (key) => history.state?.[key];

export function remember(key, value) {
  if (recalled(key) !== value) history.replaceState({ ...history.state, [key]: value }, "");
}
