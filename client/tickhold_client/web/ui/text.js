/** Text for and from people. */

// Controls, invisible formatting such as direction overrides, surrogates and line breaks.
// The joiner inside an emoji is none of these.
const UNPRINTABLE = /(?!\u200d\p{Extended_Pictographic})[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/**
 * The text with characters that could hide or reorder its neighbours shown as escapes.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(UNPRINTABLE, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

/**
 * A file's text: UTF-16 if a byte-order mark says so, and otherwise UTF-8. A byte that is not
 * UTF-8, such as an accent in Windows-1252, becomes U+FFFD.
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export function readText(file) {
  return new Promise((resolve, reject) => {
    // Unlike `file.text()`, this honours UTF-16's mark.
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/**
 * `wire_chains` as "Wire chains".
 * @param {string} id
 */
export function titled(id) {
  const words = id.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** @param {unknown} value */
export function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return NUMBERS.format(value);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** @param {string[]} words */
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];

/** @param {string} time RFC 3339. */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, size] = SECONDS_IN.find(([, size]) => seconds >= size) ?? [];
  if (!unit || !size) return "just now";
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / size), unit);
}
