// The data of verdicts.py, linked. There is none unless `diff` or `upgrade` wrote the page.

import { data, entries, groupBy, isWithin } from "./model.js";

export const report = data.verdicts?.report;
const files = new Map(data.verdicts?.files.map(([path, number]) => [path, entries[number]]));
const subjects = new Map(data.verdicts?.subjects);

export const fileAt = (path) => files.get(path);
export const plainText = (text) => text.replaceAll("\0", "");
export const gravest = (levels) => data.verdicts.levels.find((level) => levels.includes(level));

for (const cause of report?.causes ?? []) {
  cause.entry = entries[subjects.get(cause.subject)];
  cause.id = plainText(cause.text);
}
export const reportedSites = (report?.sites ?? []).map((site) => ({
  ...site,
  file: fileAt(site.path),
  cause: report.causes[site.cause],
}));

// With a range of versions, one line comes once for each.
export const byLine = (sites) => [
  ...groupBy(sites, (site) => `${site.path}:${site.line} ${site.text}`).values(),
];

export function verdictOf(part) {
  const user = part.kind === "unit" && report?.users.find(({ name }) => name === part.name);
  if (user || !report) return user?.verdict;
  return gravest(
    reportedSites.filter(({ file }) => isWithin(file, part)).map(({ level }) => level),
  );
}
