/** Who is in a room. */
/** @import {Client} from "../client.js" */
/** @import {Room} from "../protocol/room.js" */
import { confirm } from "../ui/dialog.js";
import { h, reconcile, showBadges } from "../ui/dom.js";
import { singly } from "../ui/presses.js";
import { mutedPlayers } from "./mutes.js";

/**
 * A member's row stays the same element whatever they do, so its button keeps the focus.
 * @param {Client} client
 * @param {Room} room
 */
export function membersList(client, room) {
  const element = h("ul.members");
  /** @param {string} player */
  const build = (player) => {
    const onclick = singly(() => kick(client, player));
    return h(
      "li",
      {},
      h("strong", {}, h("bdi", {}, player)),
      h("span.badges"),
      h("button.quiet.small", { onclick, "aria-label": `Kick ${player}` }, "Kick"),
    );
  };
  const draw = () => {
    const { host } = room.about;
    const [me, muted] = [client.account?.name, mutedPlayers(client)];
    const names = room.members.map(({ player }) => player);
    reconcile(element, names, build);
    for (const [index, { player, ready, online }] of room.members.entries()) {
      const [, badges, kickButton] = element.children[index].children;
      const marks = [
        player === me && ["you"],
        player === host && ["host", "info"],
        muted.includes(player) && ["muted"],
        !online && ["offline", "bad"],
        !room.playing && (ready ? ["ready", "good"] : ["not ready"]),
      ];
      showBadges(badges, marks);
      kickButton.hidden = me !== host || player === me || room.playing;
    }
  };
  return { element, draw };
}

/**
 * @param {Client} client
 * @param {string} player
 */
async function kick(client, player) {
  const text = "They cannot join this room again.";
  if (await confirm({ title: `Kick ${player}?`, text, yes: "Kick", danger: true })) {
    await client.request("kick", { player });
  }
}
