// A class among its neighbours: parents above, children below, users left, what it uses right.

const BOX = { width: 172, height: 28, gapX: 14, gapY: 10, characters: 22 };
const PICTURE_WIDTH = 940;
const PER_SIDE = 5;

function picture(focus) {
  const others = (found) => [...new Set(found)].filter((each) => each && each !== focus);
  const parents = focus.bases.filter((each) => !each.root);
  const users = others(focus.users.map((site) => site.user));
  const used = others(focus.uses.map((site) => site.used)).sort((a, b) => a.outside - b.outside);
  const children = [...focus.children].sort((a, b) => b.children.length - a.children.length);
  if (!parents.length && !children.length && !users.length && !used.length) return null;

  const step = { x: BOX.width + BOX.gapX, y: BOX.height + BOX.gapY };
  const tallest = Math.max(1, Math.min(PER_SIDE, Math.max(users.length, used.length)));
  const reach = ((tallest - 1) * step.y) / 2;
  const rowAt = reach + 68;
  const columnAt = 2 * step.x;
  const top = (parents.length ? rowAt : reach) + BOX.height;
  const bottom = (children.length ? rowAt : reach) + BOX.height;
  const edges = [];
  const boxes = [box(focus, 0, 0, "focus")];

  function side(found, place, connect) {
    const shown = found.length > PER_SIDE ? found.slice(0, PER_SIDE - 1) : found;
    const total = Math.min(found.length, PER_SIDE);
    for (let number = 0; number < total; number++) {
      const [x, y] = place(number - (total - 1) / 2);
      const more = `${count(found.length - shown.length)} more`;
      edges.push(connect(x, y));
      boxes.push(shown[number] ? box(shown[number], x, y) : label(more, x, y));
    }
  }

  const [halfX, halfY] = [BOX.width / 2, BOX.height / 2];
  const line = (kind, d) => svg("path", { class: kind, d, "marker-end": `url(#${kind})` });
  const inherits = (x1, y1, bend, x2, y2) => line("inherits", `M${x1} ${y1}V${bend}H${x2}V${y2}`);
  const uses = (x1, y1, x2, y2) =>
    line("uses", `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`);
  side(parents, (n) => [n * step.x, -rowAt], (x, y) => inherits(0, -halfY, y + 36, x, y + halfY));
  side(children, (n) => [n * step.x, rowAt], (x, y) => inherits(x, y - halfY, y - 32, 0, halfY));
  side(users, (n) => [-columnAt, n * step.y], (x, y) => uses(x + halfX, y, -halfX, 0));
  side(used, (n) => [columnAt, n * step.y], (x, y) => uses(halfX, 0, x - halfX, y));

  const viewBox = `${-PICTURE_WIDTH / 2} ${-top} ${PICTURE_WIDTH} ${top + bottom}`;
  const heads = svg("defs", {}, head("inherits", "M1 1L11 6L1 11Z"), head("uses", "M4 2L11 6L4 10"));
  return h(
    "figure",
    {},
    svg("svg", { viewBox, role: "group", "aria-label": `Neighbours of ${focus.short}` }, heads, edges, boxes),
    h("figcaption", {}, "Parents above, subclasses below. Users on the left, what it uses on the right."),
  );
}

function head(id, d) {
  const size = { markerWidth: 12, markerHeight: 12, markerUnits: "userSpaceOnUse" };
  return svg("marker", { id, ...size, refX: 11, refY: 6, orient: "auto" }, svg("path", { d }));
}

function label(text, x, y) {
  const letters = [...text];
  const half = BOX.characters / 2;
  if (letters.length > BOX.characters) letters.splice(half, letters.length - BOX.characters + 1, "…");
  return svg("text", { x, y }, letters.join(""));
}

function box(each, x, y, style = each.outside ? "outside" : "inside") {
  const { width, height } = BOX;
  return svg(
    "a",
    { href: addressOf(each), class: style },
    svg("title", {}, each.name),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }),
    label(each.short, x, y),
  );
}
