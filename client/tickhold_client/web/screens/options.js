/** A game's options as form fields, from their JSON Schema. */
/** @import {Message} from "../types.js" */
import { Refused } from "../protocol/errors.js";
import { field, h } from "../ui/dom.js";
import { radios } from "../ui/form.js";
import { shown, titled } from "../ui/text.js";

/**
 * @param {Message} root
 * @returns {{name: string, maps?: string[], element: HTMLElement, changed: () => unknown}[]}
 *   `maps` are the only ones that the option applies to. `changed` gives the value,
 *   or undefined while it is the default. It throws `Refused` for one that cannot be read.
 */
export function optionFields(root = {}) {
  return Object.entries(resolve(root, root).properties ?? {}).map(([name, property]) => {
    const schema = resolve(property, root);
    const label = property.title ?? titled(name);
    const described = schema.oneOf?.every((/** @type {Message} */ choice) => "const" in choice);
    const [control, read] = described ? describedChoices(schema, label) : controlFor(schema, label);
    const changed = () => {
      const value = read();
      return JSON.stringify(value) === JSON.stringify(schema.default) ? undefined : value;
    };
    return {
      name,
      maps: schema.maps,
      element: described ? control : field(label, control, schema.description),
      changed,
    };
  });
}

/**
 * Follows references, and drops the null of an optional value: an empty field stands for that.
 * @param {Message} schema
 * @param {Message} root
 * @returns {Message}
 */
function resolve({ $ref, anyOf, ...schema }, root) {
  if ($ref) {
    const path = $ref.split("/").slice(1);
    const target = path.reduce(
      (/** @type {any} */ at, /** @type {string} */ key) => at?.[key],
      root,
    );
    return { ...resolve(target ?? {}, root), ...schema };
  }
  const real = anyOf?.filter((/** @type {Message} */ { type }) => type !== "null");
  return real?.length === 1 ? { ...resolve(real[0], root), ...schema } : schema;
}

/**
 * @param {Message} schema
 * @param {string} label
 * @returns {[Element, () => unknown]}
 */
function describedChoices({ oneOf, default: usual }, label) {
  const choices = oneOf.map((/** @type {Message} */ choice) => ({
    id: JSON.stringify(choice.const),
    name: choice.title ?? titled(shown(choice.const)),
    about: choice.description,
  }));
  const group = radios(label, choices, JSON.stringify(usual));
  return [group, () => JSON.parse(group.querySelector(":checked").value)];
}

/**
 * @param {Message} schema
 * @param {string} label
 * @returns {[Element, () => unknown]}
 */
function controlFor(schema, label) {
  if (schema.enum) {
    const values = schema.default == null ? [undefined, ...schema.enum] : schema.enum;
    const option = (/** @type {unknown} */ value) =>
      h("option", { selected: value === schema.default }, titled(shown(value ?? "default")));
    const select = h("select", {}, values.map(option));
    return [select, () => values[select.selectedIndex]];
  }
  if (schema.type === "boolean") {
    const box = h("input", { type: "checkbox", checked: schema.default === true });
    return [box, () => (box.checked === Boolean(schema.default) ? undefined : box.checked)];
  }
  const placeholder = schema.default == null ? "default" : shown(schema.default);
  if (schema.type === "integer" || schema.type === "number") {
    const step = schema.type === "integer" ? 1 : "any";
    const { minimum: min, maximum: max } = schema;
    const input = h("input", { type: "number", step, min, max, placeholder });
    return [input, () => (input.value ? input.valueAsNumber : undefined)];
  }
  const input = h("input", { placeholder });
  const parse = schema.type === "string" ? String : jsonReader(schema, label);
  return [input, () => (input.value.trim() ? parse(input.value) : undefined)];
}

/**
 * @param {Message} schema
 * @param {string} label
 */
function jsonReader(schema, label) {
  const list = schema.type === "array";
  return (/** @type {string} */ text) => {
    try {
      return JSON.parse(list && !text.trim().startsWith("[") ? `[${text}]` : text);
    } catch {
      throw new Refused({ message: `${label} must be ${list ? "a list, such as 1, 2" : "JSON"}.` });
    }
  };
}
