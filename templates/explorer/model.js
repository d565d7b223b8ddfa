// The data of data.py, unpacked and linked both ways.

const packed = atob(document.getElementById("data").textContent);
const bytes = new Uint8Array(packed.length);
for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));

export const data = await new Response(unpacked).json();
export const entries = data.entries;
export const root = entries[0];
export const entriesAt = (numbers = []) => numbers.map((number) => entries[number]);
export const ofKind = (kind) => listed.filter((each) => each.kind === kind);
export const isMember = (each) => each.parent?.kind === "class";
export const unique = (items) => [...new Set(items)];

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// A function from a key to its items. The index is built on first use, and so may the items be.
function lookup(items, keyOf) {
  let groups;
  return (key) => {
    groups ??= groupBy(Array.isArray(items) ? items : items(), keyOf);
    return groups.get(key) ?? [];
  };
}

for (const [number, each] of entries.entries()) {
  each.parent = entries[each.parent];
  each.unit = each.kind === "unit" ? each : each.parent?.unit;
  each.file = each.kind === "module" || each.kind === "file" ? each : each.parent?.file;
  each.lacks = data.lacks[each.lacks ?? 0];
  each.name ??= `${each.parent.name}.${each.short}`;
  each.beyond = number >= data.listed && (each.file === each || (each.file?.beyond ?? !each.id));
}
export const listed = entries.filter((each) => each !== root && !each.beyond);

const siteOf = ([source, target, file, line, kind]) => ({
  source: entries[source],
  target: entries[target],
  file: entries[file],
  line,
  kind,
});
const uses = data.uses.map(siteOf);
const overriding = data.overrides.map((numbers) => entriesAt(numbers));
// A step whose `kind` is "outside" or "unknown" has a `name` in place of a target.
let linkedSteps;
const steps = () => {
  linkedSteps ??= data.steps.map(([source, target, file, line, kind, perhaps, overrides]) => ({
    source: entries[source],
    target: typeof target === "number" ? entries[target] : undefined,
    name: target,
    file: entries[file],
    line,
    kind,
    perhaps,
    overrides: overriding[overrides],
  }));
  return linkedSteps;
};
const noteOf = ([file, line, kind, text, detail]) => ({
  file: entries[file],
  line,
  kind,
  text,
  detail,
});

export const imports = data.imports.map(([source, target, line, kind, name]) => ({
  ...siteOf([source, target, source, line, kind]),
  name,
}));
export const gaps = data.gaps.map(noteOf);
export const findings = data.findings.map(noteOf);

const classOf = (each) => (isMember(each) ? each.parent : each);
const inheritance = entries.flatMap((child) =>
  entriesAt(child.bases).map((base) => ({ base, child })),
);
const extending = lookup(inheritance, (each) => each.base);

export const contentsOf = lookup(entries, (each) => each.parent);
export const usersOf = lookup(uses, (site) => site.target);
export const usesBy = lookup(uses, (site) => classOf(site.source));
export const stepsFrom = lookup(steps, (step) => step.source);
const rowsIn = lookup(data.steps, (row) => entries[row[2]]);
const stepsTo = lookup(steps, (step) => step.target);
const stepsSharing = lookup(steps, (step) => step.overrides);
const setsWith = lookup(
  overriding.flatMap((set) => set.map((each) => ({ each, set }))),
  ({ each }) => each,
);
export const stepsInto = (each) => [
  ...stepsTo(each),
  ...setsWith(each).flatMap(({ set }) => stepsSharing(set)),
];
export const unknownCalls = () => steps().filter((step) => step.kind === "unknown");
export const findingsIn = lookup(findings, (each) => each.file);
export const withShortName = lookup(entries, (each) => each.short);
export const servedBy = lookup(entries, (each) => entries[each.target]);
export const subclassesOf = (each) => extending(each).map(({ child }) => child);

export function descendantsOf(each) {
  const found = new Set(subclassesOf(each));
  for (const child of found) for (const next of subclassesOf(child)) found.add(next);
  return [...found];
}

// An entry and all that hold it, innermost first.
export const holdersOf = (each) => (each ? [each, ...holdersOf(each.parent)] : []);
export const isWithin = (each, part) => each === part || (!!each && isWithin(each.parent, part));

// Each member that a class has, from the first class in lookup order that declares it.
export function membersOf(each) {
  const found = new Map();
  for (const owner of [each, ...entriesAt(each.mro)]) {
    for (const member of contentsOf(owner))
      if (!found.has(member.short)) found.set(member.short, member);
  }
  return [...found.values()];
}

// A step on that line tells what holds it. Else, as the model has no end lines, it is the last
// definition that starts at or before the line. A local class may end early, so it is passed over.
export function codeAt(file, line) {
  const code = contentsOf(file)
    .filter((each) => !each.traits?.includes("local"))
    .flatMap((each) => [each, ...contentsOf(each)])
    .filter((each) => ["class", "function", "method"].includes(each.kind) && each.line <= line);
  const last = code.reduce((best, each) => (each.line > (best.line ?? 0) ? each : best), file);
  const source = entries[rowsIn(file).find((row) => row[3] === line && row[4] !== "handler")?.[0]];
  return last.line !== line && source?.file === file ? source : last;
}
