/** @import {ScreenContext} from "../main.js" */
import { ignoreFailure } from "../protocol/errors.js";

/**
 * Calls `refresh` now and then while a screen is on show, and when its tab comes back.
 * @param {ScreenContext} context
 * @param {number} seconds
 * @param {() => Promise<unknown>} refresh
 */
export function poll({ client, signal }, seconds, refresh) {
  const due = () => {
    if (signal.aborted) clearInterval(timer);
    else if (client.online && !document.hidden) refresh().catch(ignoreFailure);
  };
  const timer = setInterval(due, seconds * 1000);
  document.addEventListener("visibilitychange", due, { signal });
}
