/** Staying with a player from one run to the next. */
/** @import {ScreenContext} from "../main.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { go, redirect, route, setAddress } from "../routes.js";
import { h } from "../ui/dom.js";

/**
 * Follows the watched run's player once that run is lost, and shows each run that then comes.
 * @param {ScreenContext} context
 */
export function stayWithPlayer({ client, signal }) {
  let onShow = client.run?.about;
  let address = location.hash;
  // A click on a link changes the address a moment before `signal` aborts.
  const leaving = () => location.hash !== address;
  // The address's own screen says why the player cannot be followed.
  const explain = () => {
    if (!client.following && !client.run && client.online && !leaving()) go(location.hash);
  };
  const lost = (/** @type {any} */ { detail: { reason } }) => {
    const player = client.following ?? onShow?.player;
    onShow = undefined;
    if (!player || leaving()) return;
    setAddress((address = route("follow", player)));
    // A run that is deleted may have gone with its account.
    if (client.following && reason !== "deleted") return;
    client.follow(player).catch(ignoreFailure).then(explain);
  };
  const arrived = () => {
    if (client.run?.about.run === onShow?.run) onShow = client.run?.about;
    else if (client.following && !leaving()) redirect(route("follow", client.following));
  };
  client.addEventListener("detached", lost, { signal });
  client.addEventListener("snapshot", arrived, { signal });
  client.addEventListener("online", explain, { signal });
}

/** @param {string} player */
export function waitingPage(player) {
  return h(
    "section.page.narrow",
    {},
    h("h1", {}, "Waiting for ", h("bdi", {}, player)),
    h(
      "p.notice",
      { role: "status", "data-tone": "info" },
      "They are in no run that you can see just now. Their next one appears here by itself.",
    ),
    h("p", {}, h("a.button", { href: route("live") }, "Watch somebody else")),
  );
}
