// The installed package against a real server, whose address is the last argument.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { test } from "node:test";
import { connect } from "tickhold";

const ADDRESS = new URL(process.argv.at(-1));

async function open(t, address = ADDRESS, options = {}) {
  const client = await connect(address, options);
  t.after(() => client.close());
  return client;
}

/** A way to the server that can be cut, and can be made to swallow its replies. */
async function relay(t) {
  const sockets = [];
  const way = { deaf: false, cut: () => sockets.splice(0).forEach((each) => each.destroy()) };
  const listener = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ port: ADDRESS.port, host: ADDRESS.hostname, noDelay: true });
    sockets.push(near, far);
    for (const each of [near, far]) each.on("error", () => {});
    near.pipe(far);
    far.on("data", (data) => {
      if (!way.deaf) return near.write(data);
      way.deaf = false;
      way.cut();
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close());
  return Object.assign(way, { address: `ws://127.0.0.1:${listener.address().port}/ws` });
}

test("pipelined moves, some refused, are each made once across cuts", async (t) => {
  const way = await relay(t);
  const client = await open(t, way.address);
  await client.request("register", { name: "mover" });
  await client.request("new", { game: "dungeon", map: "maze", seed: "a" });
  const moves = Array.from({ length: 60 }, async (_, index) => {
    const legal = index % 7 !== 3;
    const move = client.act(legal ? { do: "wait" } : { do: "rewind", ticks: 1 });
    await (legal ? move : assert.rejects(move, { name: "Refused", code: "illegal_action" }));
    if (index === 10 || index === 40) way.deaf = true;
    return legal;
  });
  const states = [];
  client.onState((state) => states.push(state));
  const made = (await Promise.all(moves)).filter(Boolean).length;
  assert.equal(client.view.tick, made);
  assert.deepEqual(states.slice(0, 2), ["reconnecting", "connected"]);
  await client.request("undo");
  assert.equal(client.view.tick, made - 1);
});

test("the account follows its requests", async (t) => {
  const [client, other] = [await open(t), await open(t)];
  const { token } = await client.request("register", { name: "cy" });
  assert.deepEqual([client.name, client.token, client.hasPassword], ["cy", token, false]);
  await client.request("rename", { name: "cyd" });
  await client.request("password", { password: "correct horse" });
  assert.deepEqual([client.name, client.hasPassword], ["cyd", true]);
  await other.request("login", { token });
  await client.request("logout");
  assert.deepEqual([client.name, client.token, client.hasPassword], [null, null, null]);
  await assert.rejects(other.waitUntil(() => false), { name: "ConnectionLost", code: "revoked" });
});

test("a room comes back with the chat that was missed, and a practice run is lost", async (t) => {
  const way = await relay(t);
  const [ada, bob] = [await open(t, way.address), await open(t)];
  await ada.request("register", { name: "ada" });
  await bob.request("register", { name: "bob" });
  const { room } = await ada.request("host", { game: "sweeper", kind: "shared" });
  await bob.request("join", { room });
  await ada.request("new", { game: "sweeper", practice: true });
  const heard = [];
  ada.onPush((push) => push.t !== "room" && heard.push(push.text ?? push.reason));
  await bob.request("say", { text: "One." });
  await ada.waitUntil(() => heard.length);
  way.deaf = true;
  await bob.request("say", { text: "Two." });
  await ada.waitUntil(() => !ada.run && ada.state === "connected");
  assert.deepEqual(heard, ["One.", "Two.", "lost"]);
  assert.deepEqual([ada.room.room, ada.member.player, ada.playing], [room, "ada", false]);
  await ada.request("part");
  assert.deepEqual([ada.room, ada.member], [null, null]);
});

test("a follower goes from run to run", async (t) => {
  const [player, fan] = [await open(t), await open(t)];
  await player.request("register", { name: "Star" });
  await fan.request("watch", { player: "star" });
  assert.deepEqual([fan.following, fan.run, fan.view], ["Star", null, undefined]);
  const { run } = await player.request("new", { game: "sweeper" });
  await fan.waitUntil(() => fan.run === run);
  await assert.rejects(fan.act({ do: "obvious" }), { code: "read_only" });
  await fan.request("leave");
  assert.deepEqual([fan.following, fan.run], [null, null]);
});

test("what the server would hang up on is refused without being sent", async (t) => {
  const client = await open(t, ADDRESS, { reconnect: false });
  const nested = (depth) => (depth ? { inner: nested(depth - 1) } : 0);
  const circle = {};
  circle.circle = circle;
  for (const value of [NaN, 2 ** 53, 1n, "\ud800", { "\udc00": 1 }, nested(32), circle, "é".repeat(2 ** 19)]) {
    await assert.rejects(client.request("ping", { value }), { name: "Refused", code: "bad_request" });
  }
  await client.request("ping", { value: nested(31), others: [2 ** 53 - 1, "🙂", null, undefined] });
});

test("a wrong address says what is wrong", async () => {
  const refused = (address, message) => assert.rejects(connect(address), { name: "Unreachable", message });
  await refused("127.0.0.1:8425", /not a WebSocket's address/);
  await refused(new URL("/", ADDRESS), /with the path \/ws/);
  await assert.rejects(connect(ADDRESS, { timeout: 0 }), RangeError);
});
