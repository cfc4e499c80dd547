/** What a request may hold. The server answers anything else with `bye`. */
/** @import {Message} from "./connection.js" */
import { Refused } from "./errors.js";

const DEEPEST = 32;
// Room for the `id`, `n` and `run` that a request gains when it is sent.
const ENVELOPE_BYTES = 128;

/**
 * A copy that is safe to send, so the caller may reuse what it passed.
 * @param {Message} request
 * @param {number} mostBytes
 * @returns {Message}
 */
export function sendable(request, mostBytes) {
  const refuse = (/** @type {string} */ why) => {
    throw new Refused({ message: `This \`${request.t}\` cannot be sent: ${why}.` });
  };
  /** @type {(value: unknown, depth: number) => void} */
  const check = (value, depth) => {
    if (typeof value === "object" && value !== null) {
      if (depth > DEEPEST) refuse(`it is nested more than ${DEEPEST} deep`);
      for (const each of Object.entries(value).flat()) check(each, depth + 1);
    } else if (typeof value === "string") {
      if (/\p{Surrogate}/u.test(value)) refuse("a text has half of a surrogate pair");
    } else if (typeof value === "number") {
      if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) refuse(`the wire has no number ${value}`);
    } else if (value != null && typeof value !== "boolean") {
      refuse(`the wire has no ${typeof value}`);
    }
  };
  check(request, 1);
  const text = JSON.stringify(request);
  if (new TextEncoder().encode(text).length + ENVELOPE_BYTES > mostBytes) {
    throw new Refused({ message: `That is more than the ${mostBytes} bytes that this server takes.` });
  }
  return JSON.parse(text);
}
