// The package under `tickhold conform --play --websocket`: node conforming-play.mjs URL

import { Refused, connect } from "tickhold";

const say = (line) => console.log(JSON.stringify(line));

const client = await connect(process.argv.at(-1));
client.onPush((push) => push.t === "detached" && say({ detached: push.reason }));
await client.request("login", { token: "conform" });
if (client.hello.features.includes("rooms")) {
  await client.request("join", { room: "K7M2QX" });
  await client.request("ready", { ready: true });
  await client.waitUntil(() => client.room.status === "playing" && !("starts_in" in client.room));
}
await client.request("resume", { run: client.member?.run ?? "conform" });
for (const { action, targets } of (await client.request("actions")).actions) {
  const [x, y] = targets?.at(-1) ?? [];
  try {
    await client.act(targets ? { ...action, x, y } : action);
    say({ outcome: "ok" });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (client.run) say({ outcome: error.code });
  }
}
await client.waitUntil(() => !client.playing);
if (client.run) say({ view: client.view });
await client.close();
