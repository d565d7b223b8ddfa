// The list of classes. Only the rows in view exist, so its cost does not grow with the model.

const ROW_HEIGHT = 44;
const SPARE_ROWS = 8;

class ClassList {
  #rows = []; // Classes, and the text of each group's heading.
  #active = -1;
  #opened = null;

  constructor() {
    this.viewport = byName("viewport");
    this.viewport.addEventListener("scroll", () => this.draw());
    addEventListener("resize", () => this.draw());
  }

  get active() {
    return this.#rows[this.#active];
  }

  // A search is ranked, with its best match ready for Enter. Otherwise classes go by role.
  show(found, ranked) {
    const headed = ([role, members]) => [`${role} (${count(members.length)})`, ...members];
    this.#rows = ranked ? found : byRole(found).flatMap(headed);
    this.#active = ranked ? 0 : -1;
    byName("list").style.height = `${this.#rows.length * ROW_HEIGHT}px`;
    this.viewport.scrollTop = 0;
    this.draw();
  }

  markOpened(each) {
    this.#opened = each;
    const number = this.#rows.indexOf(each);
    if (number >= 0) this.#activate(number);
    else this.draw();
  }

  move(steps) {
    let number = Math.max(0, Math.min(this.#rows.length - 1, this.#active + steps));
    if (typeof this.#rows[number] === "string") number += steps < 0 && number > 0 ? -1 : 1;
    this.#activate(number);
  }

  #activate(number) {
    const { scrollTop, clientHeight } = this.viewport;
    const highest = (number - 1) * ROW_HEIGHT;
    const lowest = (number + 1) * ROW_HEIGHT - clientHeight;
    this.#active = number;
    this.viewport.scrollTop = Math.max(lowest, Math.min(scrollTop, highest));
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.viewport.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const last = first + Math.ceil(this.viewport.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const rows = this.#rows.slice(first, last).map((row, offset) => this.#row(row, first + offset));
    byName("list").style.paddingTop = `${first * ROW_HEIGHT}px`;
    byName("list").replaceChildren(...rows);
    byName("search").setAttribute("aria-activedescendant", this.active ? `row-${this.#active}` : "");
  }

  #row(row, number) {
    if (typeof row === "string") return h("div", { class: "group", role: "presentation" }, row);
    const attributes = {
      id: `row-${number}`,
      href: addressOf(row),
      title: row.id,
      role: "option",
      tabindex: -1,
      "aria-selected": number === this.#active,
      "aria-current": row === this.#opened,
    };
    const note = row.outside ? "outside" : (row.role ?? row.kind);
    const where = byName("unit").options.length > 2 ? row.id : row.name;
    return h("a", attributes, h("b", {}, row.short), muted(note), h("small", {}, where));
  }
}
