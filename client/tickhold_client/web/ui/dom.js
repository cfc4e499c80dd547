/** Building the page. Strings only ever become text nodes, so nobody's text can become markup. */
import { printable } from "./text.js";

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */

/**
 * An element, such as `h("button.primary", { onclick }, "Start")`.
 * @param {string} selector A tag, then any classes.
 * @param {Record<string, any>} [attributes] Functions listen; false and nullish are left out.
 * @param {Child[]} children
 * @returns {any}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, printable(`${value}`));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const nodes = children.flat(2).flatMap((child) => child || []);
  element.replaceChildren(...nodes.map((node) => (node instanceof Node ? node : printable(node))));
  return element;
}

/**
 * Text that is the same is left alone, since replacing it would lose a half-made click.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== printable(text)) fill(element, text);
}

/** @type {WeakMap<Element, Map<string, Element>>} */
const built = new WeakMap();

/**
 * Shows a child for each row of plain data, building only those not shown already. A button that
 * stays the same keeps its focus and a half-made click, however fast the world ticks.
 * @template Row
 * @param {Element} parent
 * @param {Row[]} rows
 * @param {(row: Row) => Element} build
 */
export function reconcile(parent, rows, build) {
  const before = built.get(parent) ?? new Map();
  const after = new Map();
  for (const row of rows) {
    let key = JSON.stringify(row);
    while (after.has(key)) key += "+";
    after.set(key, before.get(key) ?? build(row));
  }
  for (const [key, child] of before) if (!after.has(key)) child.remove();
  [...after.values()].forEach((child, index) => {
    const occupant = parent.children[index] ?? null;
    if (occupant !== child) parent.insertBefore(child, occupant);
  });
  built.set(parent, after);
}

/**
 * @param {string} label
 * @param {Element} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));
}

/**
 * @param {string} text
 * @param {string} [tone]
 */
export const badge = (text, tone) => h("span.badge", { "data-tone": tone }, text);

/**
 * @param {Element} parent
 * @param {unknown[]} marks Each is a badge's text and tone, or false.
 */
export const showBadges = (parent, marks) =>
  reconcile(parent, marks.filter(Array.isArray), ([text, tone]) => badge(text, tone));

/** @type {Record<string, string>} */
const KEY_NAMES = { up: "↑", down: "↓", left: "←", right: "→", space: "Space" };

/** @param {string | undefined} key */
export const keycap = (key) => key && h("kbd", { "aria-hidden": "true" }, KEY_NAMES[key] ?? key);

/**
 * @param {string[]} headings
 * @param {Element} body
 */
export function table(headings, body) {
  const cells = headings.map((heading) => h("th", { scope: "col" }, heading));
  return h("table", {}, h("thead", {}, h("tr", {}, cells)), body);
}
