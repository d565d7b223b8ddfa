// The data model, tables and handlers.

import { addressOf } from "./address.js";
import { isThatAll, linkedRow } from "./code.js";
import { arrowsOf, box, boxLabel, diagram } from "./diagram.js";
import { badge, h, heading, link, muted, plural, row, section, warning } from "./dom.js";
import { marksOf, markView } from "./marks.js";
import { data, entries, entriesAt, groupBy, ofKind, root, stepsFrom, unique } from "./model.js";
import { calleesView } from "./trails.js";

const COLUMNS_IN_A_BOX = 5;

function tableBox(table) {
  if (table.kind !== "table")
    return box(table, [boxLabel(table.name), h("small", {}, "defined elsewhere")], "outside");
  const columns = table.columns ?? [];
  const isKey = (column) => column.primary_key || column.foreign_key;
  const shown = [...columns].sort((a, b) => isKey(b) - isKey(a)).slice(0, COLUMNS_IN_A_BOX);
  const mark = (column) => (column.primary_key ? "PK" : column.foreign_key ? "FK" : "");
  return box(table, [
    boxLabel(table.short),
    shown.map((column) => row(column.name, muted(mark(column)))),
    columns.length > shown.length && h("small", {}, `and ${columns.length - shown.length} more`),
  ]);
}

export function dataModelPage() {
  const arrows = arrowsOf(data.dataModel).map((arrow) => ({
    ...arrow,
    href: addressOf(arrow.from),
    title: `${arrow.from.short} refers to ${arrow.to.short}`,
  }));
  const legend = h(
    "figcaption",
    {},
    h("span", { class: "key" }, "refers to"),
    "Point at a table for its relations. Click to open it.",
  );
  return [
    h("h1", {}, "Data model"),
    h("p", { class: "muted" }, plural(ofKind("table").length, "table")),
    h(
      "figure",
      {},
      legend,
      diagram({ layout: data.dataModel, arrows, drawBox: tableBox, showAll: arrows.length < 60 }),
    ),
    marksOf(root, "application"),
  ];
}

const handlerRow = (each) => [
  row(link(each), muted(each.targetName)),
  each.guards && h("small", { class: "muted" }, `behind ${each.guards.join(", ")}`),
];

export function tablePage(table) {
  const flags = ["primary_key", "foreign_key", "unique", "nullable"];
  const refersHere = (other) => other.relations?.some((relation) => entries[relation[2]] === table);
  const reaches = (handler) => entriesAt(handler.tables).includes(table);
  const unsure = ofKind("handler").filter(
    (each) => !reaches(each) && (each.notFollowed || each.cutShort),
  );
  const mayReach = `Not all calls of ${plural(unsure.length, "other handler")} could be followed.`;
  return [
    heading(table),
    h("p", {}, "Mapped by ", link(entries[table.target])),
    section(
      "Columns",
      table.columns ?? [],
      (column) =>
        row(
          [
            h("code", {}, column.name),
            " ",
            flags.map((flag) => column[flag] && badge(flag.replace("_", " "))),
          ],
          muted(column.type),
        ),
      { marks: marksOf(table, "parts") },
    ),
    section("Relations", table.relations ?? [], ([name, kind, target, targetName]) =>
      row([h("code", {}, name), " → ", target ? link(entries[target]) : targetName], muted(kind)),
    ),
    section("Referred to by", ofKind("table").filter(refersHere), linkedRow),
    section("Handlers that reach it", ofKind("handler").filter(reaches), handlerRow, {
      marks: unsure.length ? [markView("unsure", mayReach, undefined, unsure, handlerRow)] : [],
    }),
  ];
}

export function handlersPage() {
  const groups = [...groupBy(ofKind("handler"), (each) => each.form)];
  return [
    h("h1", {}, "Handlers"),
    groups.map(([kind, found]) =>
      section(`${kind[0].toUpperCase()}${kind.slice(1)}s`, found, handlerRow),
    ),
    marksOf(root, "application"),
  ];
}

export function handlerPage(handler) {
  const target = entries[handler.target];
  const run = unique(stepsFrom(handler).map((step) => step.target));
  const doubts = [
    handler.notFollowed && `${plural(handler.notFollowed, "call")} below it could not be followed.`,
    handler.cutShort && "Its calls go deeper than tables were looked for.",
  ].filter(Boolean);
  return [
    heading(handler),
    h("p", {}, "Runs ", target ? link(target) : h("code", {}, handler.targetName)),
    handler.missing && warning("Its target does not exist."),
    section("Guards", handler.guards ?? [], (guard) => h("code", {}, guard), {
      marks: marksOf(handler, "parts"),
    }),
    section("Tables", entriesAt(handler.tables), linkedRow, {
      marks: doubts.map((text) => markView(text, text, "Unfold its calls below.")),
    }),
    !handler.missing &&
      !run.some(Boolean) &&
      markView(
        "target",
        "No code of the workspace is known to answer it.",
        "Read where it is set.",
      ),
    run
      .filter(Boolean)
      .map((each) => calleesView(each, each === target ? "Calls" : `Calls of ${each.short}`)),
    isThatAll(),
  ];
}
