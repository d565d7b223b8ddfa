// Building the page. Text only ever becomes a text node, never markup.

const FIRST_ITEMS = 50;
const byName = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const plural = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const addressOf = (each) => `#class=${encodeURIComponent(each.id).replaceAll("%3A", ":")}`;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const muted = (...children) => h("span", { class: "muted" }, ...children);

function link(each, text = each.name) {
  return h("a", { href: addressOf(each), title: each.id }, text);
}

// A long list starts short, and grows on request.
function longList(items, draw, tag = "ul") {
  const list = h(tag, {});
  const more = h("button", { type: "button", class: "more" });
  const grow = (upTo) => {
    for (const item of items.slice(list.children.length, upTo)) list.append(h("li", {}, draw(item)));
    more.textContent = `Show more (${count(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  };
  more.addEventListener("click", () => grow(list.children.length * 10));
  grow(FIRST_ITEMS);
  return [list, more];
}

function section(title, items, draw, tag) {
  if (!items.length) return null;
  const heading = h("h2", {}, title, " ", muted(count(items.length)));
  return h("section", {}, heading, longList(items, draw, tag));
}

// Its content is built when it is first opened.
function fold(summary, build) {
  const details = h("details", {}, h("summary", {}, summary));
  details.addEventListener("toggle", () => fill(details, {}, [build()]), { once: true });
  return details;
}
