/** Says that the connection is down, and why if the page can tell. */
/** @import {Client} from "./client.js" */
import { fill, h } from "./ui/dom.js";

const BLOCKED =
  "The server answers, but no WebSocket gets through. Its operator may need to add " +
  `${location.origin} to allowed_origins, or to make a proxy pass WebSocket on.`;

/**
 * A browser never tells a page why a WebSocket failed. One that fails while the server's files
 * load, before and after, was turned away: a server that is restarting does not do that.
 * @param {Client} client
 * @param {HTMLElement} place
 */
export function showConnection(client, place) {
  let answers = 0;
  let outage = new AbortController();
  /** @param {string} text */
  const say = (text) => {
    // Screen readers would read the same alert out again at each try.
    if (place.firstChild?.textContent === text) return;
    const retry = h("button.small", { onclick: () => client.connect() }, "Try now");
    fill(place, h("span", {}, text), retry);
  };
  client.addEventListener("online", () => {
    outage.abort();
    outage = new AbortController();
    answers = 0;
    fill(place);
  });
  client.addEventListener("offline", async (/** @type {any} */ { detail: loss }) => {
    const { signal } = outage;
    const lost = `${loss.message} Reconnecting…`;
    if (answers < 2) say(lost);
    // A loss with a code is the server's own explanation.
    const answered = !loss.code && (await serverAnswers(signal));
    if (signal.aborted) return;
    answers = answered ? answers + 1 : 0;
    say(answers < 2 ? lost : BLOCKED);
  });
}

/** @param {AbortSignal} signal */
async function serverAnswers(signal) {
  try {
    return (await fetch("icon.svg", { cache: "no-store", signal })).ok;
  } catch {
    return false;
  }
}
