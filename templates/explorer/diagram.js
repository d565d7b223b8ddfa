// Boxes in layers, with arrows. The layers come from layout.py; the browser places the boxes.

import { addressOf } from "./address.js";
import { h, svg, wrapping } from "./dom.js";
import { entries, entriesAt } from "./model.js";
import { course } from "./routing.js";

const MOST_ARROWS = { direct: 36, upward: 5, implied: 4 };

export function box(each, content, style = "") {
  return h(
    "a",
    { class: `box ${each.kind} ${style}`, href: addressOf(each), title: each.name },
    content,
  );
}

export const boxLabel = (text) => h("b", {}, wrapping(text));

export const arrowsOf = (layout) =>
  layout.arrows
    .map(([from, to, weight, course]) => ({ from: entries[from], to: entries[to], weight, course }))
    .sort((a, b) => b.weight - a.weight);

function arrowhead(style) {
  const size = { markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse" };
  const attributes = {
    id: `head-${style}`,
    class: style,
    ...size,
    refX: 7,
    refY: 4.5,
    orient: "auto",
  };
  return svg("marker", attributes, svg("path", { d: "M0 0L9 4.5L0 9Z" }));
}

function arrowView(arrow, isShown) {
  const width = Math.min(3.5, 1 + Math.log10(arrow.weight));
  const paths = [
    svg("path", { class: "target" }),
    svg("path", { class: "line", "stroke-width": width }),
  ];
  const style = `arrow ${arrow.course} ${arrow.broken ? "broken" : ""} ${isShown ? "" : "minor"}`;
  const element = svg(
    "a",
    { href: arrow.href, class: style, tabindex: -1 },
    svg("title", {}, arrow.title),
    paths,
  );
  return { arrow, element, paths };
}

// Pointing at a box shows all its arrows, and dims what they do not reach.
function lightOnPointing(canvas, boxes, drawn) {
  const light = (chosen) => {
    canvas.classList.toggle("lighting", !!chosen);
    const near = new Set([chosen]);
    for (const { arrow, element } of drawn) {
      const isLit = arrow.from === chosen || arrow.to === chosen;
      element.classList.toggle("lit", isLit);
      if (isLit) near.add(arrow.from).add(arrow.to);
    }
    for (const [each, element] of boxes) element.classList.toggle("lit", near.has(each));
  };
  for (const [each, element] of boxes) {
    for (const event of ["pointerenter", "focus"])
      element.addEventListener(event, () => light(each));
    for (const event of ["pointerleave", "blur"])
      element.addEventListener(event, () => light(null));
  }
}

// An arrow has `from`, `to`, `weight`, `course`, `title` and `href`, and may be `broken`.
// A bundle is a frame around `members` that share their arrows. It can be an arrow's `from`.
export function diagram({ layout, arrows, drawBox, showAll, bundles = [] }) {
  const bundleOf = new Map(
    bundles.flatMap((bundle) => bundle.members.map((each) => [each, bundle])),
  );
  const boxes = new Map(
    entriesAt([...layout.rows.flat(), ...layout.apart, ...(layout.hosts ?? [])]).map((each) => [
      each,
      drawBox(each, bundleOf.get(each)),
    ]),
  );
  const frames = new Map(
    bundles.map((bundle) => [
      bundle,
      h(
        "div",
        { class: "bundle" },
        h("small", {}, bundle.label),
        bundle.members.map((each) => boxes.get(each)),
      ),
    ]),
  );
  const elements = new Map([...boxes, ...frames]);
  const layer = (numbers) => {
    const items = new Set(entriesAt(numbers).map((each) => bundleOf.get(each) ?? each));
    return h(
      "div",
      { class: "layer" },
      [...items].map((each) => elements.get(each)),
    );
  };
  const unbundled = arrows.filter(
    (arrow) =>
      !bundleOf.has(arrow.from) &&
      !(arrow.course === "implied" && (bundles.length || arrow.to.kind === "host")),
  );
  const main = new Set(
    Object.entries(MOST_ARROWS).flatMap(([kind, most]) =>
      unbundled.filter((arrow) => arrow.course === kind).slice(0, most),
    ),
  );
  const drawn = arrows.map((arrow) => arrowView(arrow, showAll || arrow.broken || main.has(arrow)));
  const heads = svg("defs", {}, ["plain", "upward", "broken", "lit"].map(arrowhead));
  const canvas = h(
    "div",
    { class: `diagram ${boxes.size > 24 ? "dense" : ""} ${layout.rows.length > 8 ? "tall" : ""}` },
    layout.rows.map(layer),
    layout.apart.length > 0 &&
      h(
        "div",
        { class: "apart" },
        layout.rows.length > 0 && h("p", {}, "Not tied to the others"),
        layer(layout.apart),
      ),
    layout.hosts?.length > 0 &&
      h(
        "div",
        { class: "apart hosts" },
        h("p", {}, "Outside hosts. Point at one for its arrows."),
        layer(layout.hosts),
      ),
    svg(
      "svg",
      {},
      heads,
      drawn.map(({ element }) => element),
    ),
  );
  lightOnPointing(canvas, boxes, drawn);
  new ResizeObserver(() => {
    const frame = canvas.getBoundingClientRect();
    const rects = new Map(
      [...elements].map(([each, element]) => [each, element.getBoundingClientRect()]),
    );
    const obstacles = [...rects].filter(([each]) => !bundleOf.has(each)).map(([, rect]) => rect);
    for (const { arrow, paths } of drawn) {
      const shape = course(
        rects.get(arrow.from),
        rects.get(arrow.to),
        bundleOf.has(arrow.from) ? [] : obstacles,
        frame,
      );
      for (const path of paths) path.setAttribute("d", shape);
    }
  }).observe(canvas);
  return canvas;
}
