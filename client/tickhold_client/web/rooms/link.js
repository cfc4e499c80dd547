/** A room's link. */
import { isLoopback } from "../account.js";
import { route } from "../routes.js";

/** @param {URL} url */
export const onlyThisMachine = ({ hostname }) =>
  isLoopback(hostname) || ["0.0.0.0", "[::]"].includes(hostname);

/**
 * The link at the page's own address, unless only the server's idea of it can reach other people.
 * @param {string} code
 * @param {string} here
 * @param {string} [web] From `hello`.
 */
export function roomLink(code, here, web) {
  const bases = [new URL(here), ...(web ? [new URL(`${web}/`)] : [])];
  return new URL(route("join", code), bases.find((url) => !onlyThisMachine(url)) ?? here);
}

/**
 * The code in what somebody has typed or pasted: a code, perhaps with spaces, or a link.
 * @param {string} text
 */
export function codeIn(text) {
  const code = /#\/join\/(\w+)/i.exec(text)?.[1] ?? text.replace(/[\s-]/g, "");
  return /^[a-z\d]{6}$/i.test(code) ? code.toUpperCase() : undefined;
}
