/** The page's addresses. They live in the fragment, so any of them can be shared or reloaded. */

/**
 * @param {string} screen
 * @param {string} [id]
 * @param {Record<string, string | number | undefined>} [query]
 */
export function route(screen, id, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
  return `#/${screen}${id ? `/${encodeURIComponent(id)}` : ""}${search && `?${search}`}`;
}

/** @typedef {{screen: string, id: string, query: Record<string, string>}} Route */

/**
 * @param {string} fragment
 * @returns {Route}
 */
export function parseRoute(fragment) {
  const [path, search] = fragment.replace(/^#\/?/, "").split("?");
  const [screen, id = ""] = path.split("/");
  const query = Object.fromEntries(new URLSearchParams(search));
  try {
    return { screen, id: decodeURIComponent(id), query };
  } catch {
    return { screen, id, query };
  }
}

/**
 * Shows an address, afresh if it is the present one.
 * @param {string} fragment
 */
export function go(fragment) {
  if (location.hash !== fragment) history.pushState(null, "", fragment);
  // At once, so that no further press reaches the screen that is being left.
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Corrects the address of what is on show.
 * @param {string} fragment
 */
export const setAddress = (fragment) => history.replaceState(null, "", fragment);

/**
 * Shows an address in place of the present one, to which Back then does not return.
 * @param {string} fragment
 */
export function redirect(fragment) {
  setAddress(fragment);
  go(fragment);
}

/** Takes a handed-over token out of the address and the tab's history. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!location.hash.startsWith("#token=")) return null;
  setAddress("#/");
  return token;
}
