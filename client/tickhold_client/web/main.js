/** Connects, and shows the screen that the address names. */
/** @import {Catalogue} from "./catalogue.js" */
/** @import {Route} from "./routes.js" */
import { adoptAccount, restoreAccount } from "./account.js";
import { loadCatalogue } from "./catalogue.js";
import { Client } from "./client.js";
import { showConnection } from "./connection-notice.js";
import { ConnectionLost, ignoreFailure } from "./protocol/errors.js";
import { webSocket } from "./protocol/websocket.js";
import { watchRoom } from "./rooms/watch-room.js";
import { parseRoute, takeToken } from "./routes.js";
import { accountScreen } from "./screens/account.js";
import { homeScreen } from "./screens/home.js";
import { hostScreen } from "./screens/host.js";
import { liveScreen } from "./screens/live.js";
import { newGameScreen } from "./screens/new-game.js";
import { roomScreen } from "./screens/room.js";
import { runScreen } from "./screens/run.js";
import { runsScreen } from "./screens/runs.js";
import { scoresScreen } from "./screens/scores.js";
import { togetherScreen } from "./screens/together.js";
import { closeDialogs } from "./ui/dialog.js";
import { fill, h } from "./ui/dom.js";
import { dropSecondClicks } from "./ui/presses.js";
import { report } from "./ui/toast.js";

/**
 * What a screen is given. `signal` aborts when the person moves on.
 * @typedef {Route & {client: Client, catalogue: Catalogue, signal: AbortSignal}} ScreenContext
 */

/** @type {Map<string, (context: ScreenContext) => Promise<Element>>} */
const SCREENS = new Map([
  ["new", newGameScreen],
  ["together", togetherScreen],
  ["host", hostScreen],
  ["join", roomScreen],
  ["runs", runsScreen],
  ["live", liveScreen],
  ["scores", scoresScreen],
  ["account", accountScreen],
  ["play", runScreen],
  ["watch", runScreen],
  ["follow", runScreen],
  ["replay", runScreen],
]);
// These show what is the account's own, and hold nothing that showing them afresh would lose.
const PERSONAL_SCREENS = new Set(["", "runs", "account", "join"]);

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

const address = new URL("ws", location.href);
address.protocol = address.protocol.replace("http", "ws");
const client = new Client(webSocket(address));
let visiting = new AbortController();
/** @type {string | null} Kept until the server has answered for it. */
let handedToken = null;

async function show() {
  handedToken = takeToken() ?? handedToken;
  visiting.abort();
  closeDialogs();
  const { signal } = (visiting = new AbortController());
  const route = parseRoute(location.hash);
  byId("screen").inert = true;
  const screen = await build(route, signal);
  if (signal.aborted || !screen) return;
  fill(byId("screen"), screen);
  byId("screen").inert = false;
  markPlace(route, screen);
}

/**
 * @param {Route} route
 * @param {AbortSignal} signal
 * @returns {Promise<Element | undefined>}
 */
async function build(route, signal) {
  const screen = SCREENS.get(route.screen) ?? homeScreen;
  if (screen !== runScreen) await client.leave().catch(report);
  try {
    await client.untilOnline();
    if (signal.aborted) return;
    await restoreAccount(client);
    if (handedToken) await adoptAccount(client, handedToken);
    handedToken = null;
    const catalogue = await loadCatalogue(client);
    if (!signal.aborted) return await screen({ ...route, client, catalogue, signal });
  } catch (/** @type {any} */ error) {
    ignoreFailure(error);
    if (signal.aborted) return;
    if (error instanceof ConnectionLost) return build(route, signal);
    client.leave().catch(report);
    return h(
      "section.page.narrow",
      {},
      h("h1", {}, "That cannot be opened"),
      h("p.notice", { role: "alert", "data-tone": "bad" }, error.message),
      h("p", {}, h("a.button", { href: "#/" }, "Main menu")),
    );
  }
}

/**
 * @param {Route} route
 * @param {Element} screen
 */
function markPlace(route, screen) {
  for (const link of document.querySelectorAll("#site nav a")) {
    const here = parseRoute(link.getAttribute("href") ?? "").screen === route.screen;
    link.setAttribute("aria-current", here ? "page" : "false");
  }
  const heading = route.screen && screen.querySelector("h1")?.textContent;
  document.title = heading ? `${heading} · Tickhold` : "Tickhold";
  scrollTo(0, 0);
  const first = /** @type {HTMLElement | null} */ (screen.querySelector("[autofocus]"));
  (first ?? byId("screen")).focus({ preventScroll: true });
}

const showAccount = () => fill(byId("account"), client.account?.name ?? "Sign in");

client.addEventListener("account", (/** @type {any} */ { detail: refusal }) => {
  showAccount();
  if (!refusal) return;
  report(refusal);
  if (PERSONAL_SCREENS.has(parseRoute(location.hash).screen)) show();
});
client.addEventListener("online", () => {
  showAccount();
  byId("together").hidden = !client.hasRooms;
});
watchRoom(client, byId("room"));
showConnection(client, byId("connection"));
dropSecondClicks();
addEventListener("online", () => client.connect());
addEventListener("hashchange", show);
show();
client.connect();
