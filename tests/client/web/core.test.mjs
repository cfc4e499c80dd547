// The page's modules that need no DOM. test_core.py runs this.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { isLoopback } from "../../../client/tickhold_client/web/account.js";
import { Client } from "../../../client/tickhold_client/web/client.js";
import { TurnTimer } from "../../../client/tickhold_client/web/play/turn-timer.js";
import { backOff } from "../../../client/tickhold_client/web/protocol/core.js";
import { merge } from "../../../client/tickhold_client/web/protocol/merge.js";
import { Mirror } from "../../../client/tickhold_client/web/protocol/mirror.js";
import { Room } from "../../../client/tickhold_client/web/protocol/room.js";
import { codeIn, roomLink } from "../../../client/tickhold_client/web/rooms/link.js";
import { verdict } from "../../../client/tickhold_client/web/rooms/results.js";
import { withNames } from "../../../client/tickhold_client/web/rooms/seats.js";
import { parseRoute, route } from "../../../client/tickhold_client/web/routes.js";
import { printable } from "../../../client/tickhold_client/web/ui/text.js";
import { fakeServer } from "./fake-server.mjs";

const VECTORS = new URL("../../../protocol/vectors/", import.meta.url);
const vector = (name) => JSON.parse(readFileSync(new URL(name, VECTORS), "utf8"));

test("the merge patch vectors", () => {
  const cases = vector("merge_patches.json");
  assert.ok(cases.length);
  for (const { name, view, diff, result } of cases) {
    const before = structuredClone(view);
    assert.deepEqual(merge(view, diff), result, name);
    assert.deepEqual(view, before, name);
  }
});

test("the recorded conversations", () => {
  const names = readdirSync(new URL("conversations/", VECTORS));
  assert.ok(names.length >= 3);
  for (const name of names) {
    const { messages, view } = vector(`conversations/${name}`);
    let mirror;
    for (const { message } of messages) {
      if (message.t === "snapshot") mirror = new Mirror(message);
      if (message.t === "patch") assert.equal(mirror.patch(message), "applied");
    }
    assert.deepEqual(mirror.view, view, name);
  }
});

test("a key named __proto__ is only a key", () => {
  const merged = merge({}, JSON.parse('{"__proto__": {"hp": 1}}'));
  assert.equal(JSON.stringify(merged), '{"__proto__":{"hp":1}}');
  assert.equal(merged.hp, undefined);
});

async function playing(t) {
  const server = fakeServer();
  const client = new Client(server.dial, () => 0);
  t.after(() => client.close());
  client.connect();
  await client.untilOnline();
  await client.request("login", { token: "secret" });
  await client.attach("new", { game: "g" });
  return { server, client };
}

for (const fault of ["cut before", "cut after"]) {
  test(`a move is made once if the connection is ${fault} it arrives`, async (t) => {
    const { server, client } = await playing(t);
    server.faults.act = fault;
    await Promise.all(["one", "two", "three"].map((name) => client.act({ do: name })));
    assert.deepEqual(server.applied, ["one", "two", "three"]);
    assert.equal(server.requests.find(({ t }) => t === "resume").attachment, "a1");
  });
}

test("a refused move does not use up a number", async (t) => {
  const { server, client } = await playing(t);
  const [refused, accepted] = [client.act({ do: "cheat" }), client.act({ do: "one" })];
  await assert.rejects(refused, { code: "illegal_action" });
  await accepted;
  assert.deepEqual(server.applied, ["one"]);
});

test("a move that waits behind a change of run still names the run that it was made in", async (t) => {
  const { server, client } = await playing(t);
  client.run.about.run = "earlier";
  await Promise.allSettled([client.attach("new", { game: "g" }), client.act({ do: "one" }), client.undo()]);
  const moves = server.requests.filter(({ t }) => t === "act" || t === "undo");
  assert.deepEqual(moves.map(({ run }) => run), ["earlier", "earlier"]);
});

test("a run taken over meanwhile is given up, with its move", async (t) => {
  const { server, client } = await playing(t);
  server.faults = { act: "cut before", resume: { code: "taken_over" } };
  const detached = once(client, "detached");
  await assert.rejects(client.act({ do: "one" }), { code: "taken_over" });
  assert.equal((await detached)[0].detail.reason, "taken_over");
  assert.deepEqual(server.applied, []);
});

test("the log is that of the attached run, and its privacy follows the server", async (t) => {
  const { server, client } = await playing(t);
  await client.attach("resume", { run: "r", log: true });
  assert.deepEqual(client.log, [{ text: "Earlier." }]);
  await client.attach("new", { game: "g" });
  assert.deepEqual(client.log, []);
  server.push({ t: "privacy", private: true });
  assert.equal(client.run.about.private, true);
});

test("a failing store is waited out", async (t) => {
  const { server, client } = await playing(t);
  server.faults = { act: "cut before", resume: { code: "storage" } };
  await client.act({ do: "one" });
  assert.deepEqual(server.applied, ["one"]);
});

test("a query is sent again, and a new run is not", async (t) => {
  const { server, client } = await playing(t);
  server.faults = { runs: "cut after", new: "cut after" };
  await client.request("runs");
  await assert.rejects(client.attach("new", { game: "g" }), /lost/);
  await client.untilOnline();
  const count = (type) => server.requests.filter(({ t }) => t === type).length;
  assert.deepEqual([count("runs"), count("new")], [2, 2]);
});

test("what is not a query or a move does not wait for a connection", async (t) => {
  const { server, client } = await playing(t);
  server.faults.act = "cut before";
  const [moved, behind] = [client.act({ do: "one" }), client.attach("new", { game: "g" })];
  await assert.rejects(behind, { name: "ConnectionLost" });
  await assert.rejects(client.request("clock", { paused: false }), { name: "ConnectionLost" });
  await moved;
});

test("a token that is no longer taken signs the page out, and it goes on", async (t) => {
  const { server, client } = await playing(t);
  Object.assign(server, { faults: { login: { code: "unauthorized" } } }).cut();
  await client.untilOnline();
  assert.equal(client.account, null);
});

const line = (second, text) => ({ room: "ABCDEF", text, at: `2027-01-01T00:00:0${second}Z` });

test("a room is joined again before the run, and missed chat comes once", async (t) => {
  const { server, client } = await playing(t);
  server.chat = [line(1, "one")];
  await client.request("join", { room: "ABCDEF" });
  server.push({ t: "chat", ...line(2, "two") });
  server.chat = [line(1, "one"), line(2, "two"), line(2, "three"), line(3, "two")];
  Object.assign(server, { requests: [], faults: { join: { code: "storage" } } }).cut();
  await client.untilOnline();
  assert.deepEqual(server.requests[0].features, ["rooms"]);
  assert.deepEqual(
    server.requests.slice(-2).map(({ t }) => t),
    ["join", "resume"],
  );
  assert.deepEqual(
    client.room.chat.map(({ text }) => text),
    ["one", "two", "three", "two"],
  );
});

for (const code of ["not_found", "full", "rate_limited"]) {
  test(`a place that has gone meanwhile is lost (${code}), and the run is kept`, async (t) => {
    const { server, client } = await playing(t);
    await client.request("join", { room: "ABCDEF" });
    const parted = once(client, "parted");
    Object.assign(server, { faults: { join: { code } } }).cut();
    assert.equal((await parted)[0].detail.reason, "lost");
    await client.untilOnline();
    assert.deepEqual([client.room, client.run.about.run], [null, "r"]);
  });
}

test("a member who is renamed elsewhere still knows their own row", async (t) => {
  const { server, client } = await playing(t);
  await client.request("join", { room: "ABCDEF" });
  for (const names of ["bea ada", "bea eve cy"]) {
    const heard = once(client, "room");
    const members = names.split(" ").map((player) => ({ player }));
    server.push({ t: "room", room: "ABCDEF", match: 0, members });
    await heard;
  }
  assert.deepEqual([client.account.name, client.member], ["eve", { player: "eve" }]);
});

test("a match's result keeps those who leave, until the next match", () => {
  const [ada, bea] = ["ada", "bea"].map((player) => ({ player, run: `${player}'s` }));
  const room = new Room({ match: 1, members: [ada, bea] });
  room.update({ match: 1, members: [bea, { player: "cy" }] });
  assert.deepEqual(room.players, [bea, { ...ada, left: true }]);
  room.update({ match: 2, members: [bea] });
  assert.deepEqual(room.players, [bea]);
});

test("a turn is timed from the countdown's end or the wait, and not from a snapshot", (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now * 1000);
  const room = new Room({ members: [], turn_seconds: 60, starts_in: 2 });
  const match = { room, countingDown: true };
  const play = { match, acting: true, run: { about: { seat: 0 } }, view: { waiting_for: [0] } };
  const timer = new TurnTimer(play);
  match.countingDown = false;
  const left = (seconds, seat, bySnapshot = false) => {
    [now, play.view] = [seconds, { waiting_for: [seat] }];
    timer.viewChanged(bySnapshot);
    return timer.secondsLeft;
  };
  const seen = [left(12, 0), left(20, 1), left(30, 0), left(40, 0, true), left(41, 0)];
  assert.deepEqual(seen, [50, undefined, 60, undefined, undefined]);
});

test("the verdict names whoever won", () => {
  const of = (kind, ...results) => {
    const players = results.map((result, index) => ({ player: "abc"[index], ...result }));
    return verdict({ account: { name: "b" } }, { about: { kind }, players });
  };
  const [first, third] = [{ place: 1 }, { place: 3 }];
  const [won, lost] = [{ status: "won" }, { status: "lost" }];
  assert.equal(of("race", first, { ...won, place: 2 }), "a won");
  assert.equal(of("race", first, first), "A draw");
  assert.equal(of("race", first, first, third), "You and a share first place");
  assert.equal(of("shared", won, won), "You all won");
  assert.equal(of("shared", lost, won), "You won");
  assert.equal(of("shared", lost, lost), "Nobody won");
});

test("a code is found in what people type and paste", () => {
  const typed = [" abc 234\n", "ABC-234", "Come! http://a.test:1/#/join/abc234."];
  assert.deepEqual(typed.map(codeIn), ["ABC234", "ABC234", "ABC234"]);
  assert.deepEqual(["ABC23", "http://a.test/#/join/", "ÄBC234"].filter(codeIn), []);
});

test("a room's link is one that other people can open, if there is one", () => {
  const link = (here, web) => roomLink("ABC234", here, web).href.replace("#/join/ABC234", "");
  assert.equal(link("http://lan.test:1/#/runs", "https://far.test"), "http://lan.test:1/");
  assert.equal(link("http://localhost:1/", "https://far.test/play"), "https://far.test/play/");
  assert.equal(link("http://localhost:1/", "http://0.0.0.0:1"), "http://localhost:1/");
});

test("names take the place of seats, and are not read again", () => {
  const names = ["Player 2", "$&"];
  const text = withNames("Player 1 hits Player 2, not Player 12.", (seat) => names[seat]);
  assert.equal(text, "Player 2 hits $&, not Player 12.");
});

test("another store at the same address is not told the token", async (t) => {
  const { server, client } = await playing(t);
  Object.assign(server, { instance: "two", requests: [] }).cut();
  await client.untilOnline();
  assert.ok(!JSON.stringify(server.requests).includes("secret"));
});

test("a request over the server's limit is refused without being sent", async (t) => {
  const { client } = await playing(t);
  await assert.rejects(client.attach("new", { map_text: "é".repeat(250) }), /500 bytes/);
  assert.ok(client.online);
});

test("a server that falls silent is given up", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { server, client } = await playing(t);
  server.faults.ping = "swallow";
  // One step until the ping, and two for its reply.
  for (let step = 0; step < 3; step++) {
    assert.ok(client.online);
    t.mock.timers.tick(7500);
  }
  assert.ok(!client.online);
});

test("the wait between tries doubles up to three seconds", (t) => {
  t.mock.method(Math, "random", () => 0);
  assert.deepEqual([0, 1, 2, 5, 5000].map(backOff), [100, 200, 400, 3000, 3000]);
});

test("addresses keep awkward ids, and broken ones still parse", () => {
  const parsed = parseRoute(route("scores", "a/b?c", { map: "x&y", mode: undefined }));
  assert.deepEqual(parsed, { screen: "scores", id: "a/b?c", query: { map: "x&y" } });
  assert.equal(parseRoute("#/watch/%E0").id, "%E0");
});

test("only this machine's names count as loopback", () => {
  assert.ok(["localhost", "127.0.0.1", "127.8.0.1", "[::1]"].every(isLoopback));
  assert.ok(!["127.0.0.1.test", "localhost.test", "notlocalhost", "[::2]"].some(isLoopback));
});

test("controls and direction overrides are shown as escapes", () => {
  assert.equal(printable("é\x1b[1m\u202eb"), "é\\u{1b}[1m\\u{202e}b");
  assert.equal(printable("👩\u200d🚀 a\u200db"), "👩\u200d🚀 a\\u{200d}b");
});
