/** A link to the run on screen that works for other people, or the reason that there is none. */
/** @import {Play} from "./play.js" */
import { currentDaily } from "../catalogue.js";
import { findRun } from "../find-run.js";
import { route } from "../routes.js";
import { share, tell } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @param {Play} play */
export async function shareRun(play) {
  const reason = await whyUnseen(play);
  if (reason) return tell("There is no link to share", h("p", {}, reason));
  const { run, player } = play.run.about;
  if (play.range) return share("Share this moment", route("replay", run, { at: play.run.seq }));
  if (play.view.status !== "playing") return share("Share the replay", route("replay", run));
  return share("Let others watch", route("watch", run, { player }));
}

/** @param {Play} play */
async function whyUnseen({ client, practice, range, detached, match, run: { about } }) {
  if (practice) return "A practice run is never stored or shown to others.";
  if (detached === "deleted") return "This run has been deleted.";
  if (about.private || detached === "private") {
    return "This run is private. Others can see it once it is made public.";
  }
  if (match.room?.playing && !about.seats) {
    return "Racers share a seed, so nobody else can see this run until the race is over.";
  }
  if (about.daily && about.daily === (await currentDaily(client, about.game))?.date) {
    return (
      "Everybody gets the same daily challenge, so nobody else can see your attempt before " +
      "midnight UTC. After that, share its replay from My runs."
    );
  }
  const ownReplay = range && about.player === client.account?.name;
  if (ownReplay && (await findRun(client, ({ run }) => run === about.run))?.status === "playing") {
    return (
      "Only you can replay a run that has not ended. Continue it to share a link for watching, " +
      "or share the replay once it is over."
    );
  }
}
