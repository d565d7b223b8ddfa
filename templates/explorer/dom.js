// Building the page. Text only ever becomes a text node, never markup.

import { addressOf, recalled, remember } from "./address.js";
import { data, holdersOf, root } from "./model.js";

const FIRST_ITEMS = 40;

export const byId = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");
export const plural = (number, one, many = `${one}s`) =>
  `${count(number)} ${number === 1 ? one : many}`;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const h = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const muted = (...children) => h("span", { class: "muted" }, children);
export const badge = (text, style = "") => h("span", { class: `badge ${style}` }, text);
export const warning = (...children) => h("p", { class: "warning" }, children);
export const joined = (items, between = ", ") => items.map((item, at) => [at > 0 && between, item]);
export const link = (each, text = each.name) =>
  h("a", { href: addressOf(each), title: each.name }, text);

// What stands between backticks is code.
export const prose = (text = "") =>
  text.split(/`+([^`]+)`+/).map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));

// A long name wraps between its words, and is never cut.
export const wrapping = (name) =>
  name.split(/(?<=[._/])(?=[^._/])|(?<=[a-z])(?=[A-Z])/).map((word) => [word, h("wbr", {})]);

export function place(file, line, text = line ? `${file.path}:${line}` : file.path) {
  if (!data.sourceUrl) return h("span", { class: "place" }, text);
  const path = file.path.split("/").map(encodeURIComponent).join("/");
  const href = `${data.sourceUrl.replace(/\/+$/, "")}/${path}${line ? `#L${line}` : ""}`;
  return h("a", { class: "place", href, rel: "noreferrer" }, text);
}

export const placeOf = (each) => each.file && place(each.file, each.line ?? each.parent?.line);
export const row = (left, right) => h("div", { class: "row" }, h("span", {}, left), right);
export const summaryOf = (each) =>
  each.summary && h("div", { class: "muted" }, prose(each.summary));

export function heading(each, ...badges) {
  const holders = holdersOf(each.parent).reverse();
  const crumbs = holders.filter((holder, at) => holder.short !== holders[at + 1]?.short);
  return [
    h(
      "p",
      { class: "crumbs" },
      joined(
        crumbs.map((holder) => link(holder, holder.short)),
        " / ",
      ),
    ),
    h("h1", {}, wrapping(each.short)),
    each !== root &&
      h(
        "p",
        { class: "badges" },
        badge(each.form ?? each.kind),
        badges,
        each.name !== each.short && h("code", {}, each.name),
        placeOf(each),
      ),
    each.summary && h("p", { class: "summary" }, prose(each.summary)),
    each.beyond &&
      each.file &&
      warning(`This lies outside ${data.selection}. Only its ties to that folder are shown.`),
  ];
}

// A long list starts short, and grows on request. `key` tells it from the page's other lists.
export function longList(key, items, draw) {
  const list = h("ul", {});
  const more = h("button", { type: "button", class: "more" });
  const grow = (upTo) => {
    for (const item of items.slice(list.children.length, upTo))
      list.append(h("li", { tabindex: -1 }, draw(item)));
    more.textContent = `Show more (${count(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  };
  more.addEventListener("click", () => {
    const shown = list.children.length;
    grow(shown * 10);
    remember(`list ${key}`, shown * 10);
    list.children[shown].focus();
  });
  grow(recalled(`list ${key}`) ?? FIRST_ITEMS);
  return [list, more];
}

export const titled = (title, ...children) => h("section", {}, h("h2", {}, title), children);

// With `marks`, the list may lack something. With those or an `outro`, it is shown even if empty.
export function section(title, items, draw, { intro, outro, marks = [] } = {}) {
  if (!items.length && !marks.length && !outro) return null;
  const amount = marks.length ? `${count(items.length)} known` : count(items.length);
  const list = longList(title, items, draw);
  const element = titled([title, " ", muted(amount)], intro, list, outro, marks);
  element.id = title;
  return element;
}

// Its content is built when it is first opened.
export function fold(key, summary, build) {
  const details = h("details", {}, h("summary", {}, summary));
  const complete = () => details.children.length === 1 && fill(details, {}, [build()]);
  details.open = recalled(`fold ${key}`) ?? false;
  if (details.open) complete();
  details.addEventListener("toggle", () => {
    complete();
    if (details.isConnected) remember(`fold ${key}`, details.open);
  });
  return details;
}
