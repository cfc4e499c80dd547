/** What this browser remembers. Where storage is forbidden or full, it lasts until a reload. */

const fallback = new Map();
// More than an account's name and token take.
const PROBE = "x".repeat(512);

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
    fallback.delete(name);
  } catch {
    fallback.set(name, value);
  }
}

/** Whether something more would outlast a reload. */
export function canRemember() {
  try {
    localStorage.setItem("tickhold.probe", PROBE);
    localStorage.removeItem("tickhold.probe");
    return true;
  } catch {
    return false;
  }
}
