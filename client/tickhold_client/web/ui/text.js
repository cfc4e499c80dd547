/** Text for and from people. */

// Controls, invisible formatting such as direction overrides, surrogates and line breaks.
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/**
 * The text with characters that could hide or reorder its neighbours shown as escapes.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(UNPRINTABLE, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

/**
 * A text file's content, whichever way an editor saved it.
 * @param {Uint8Array} bytes
 */
export function decodeFile(bytes) {
  const begins = (/** @type {number[]} */ ...mark) => mark.every((byte, i) => bytes[i] === byte);
  if (begins(0xff, 0xfe, 0, 0)) return decodeUtf32(bytes, true);
  if (begins(0, 0, 0xfe, 0xff)) return decodeUtf32(bytes, false);
  if (begins(0xfe, 0xff) || begins(0)) return new TextDecoder("utf-16be").decode(bytes);
  if (begins(0xff, 0xfe) || bytes[1] === 0) return new TextDecoder("utf-16le").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/**
 * Browsers have no decoder for UTF-32.
 * @param {Uint8Array} bytes With a byte-order mark.
 * @param {boolean} littleEndian
 */
function decodeUtf32(bytes, littleEndian) {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 4; at + 4 <= bytes.length; at += 4) {
    const code = words.getUint32(at, littleEndian);
    const valid = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    text += valid ? String.fromCodePoint(code) : "\ufffd";
  }
  return text;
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
