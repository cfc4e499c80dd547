/** What this browser remembers. Where storage is forbidden or full, it lasts until a reload. */

const fallback = new Map();

/**
 * @param {string} name
 * @returns {any}
 */
export function recall(name) {
  try {
    return fallback.get(name) ?? JSON.parse(localStorage.getItem(`tickhold.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`tickhold.${name}`, JSON.stringify(value));
  } catch {
    fallback.set(name, value);
  }
}
