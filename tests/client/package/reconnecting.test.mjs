// The installed package, with a scripted server in place of its WebSocket.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fakeServer } from "./fake-server.mjs";
import { connect } from "./node_modules/tickhold/index.js";

// This makes the pause between tries nothing.
Math.random = () => 2;

async function playing(t, options) {
  const server = fakeServer();
  globalThis.WebSocket = class {
    static OPEN = 1;
    readyState = 1;
    #transport = server.dial({
      message: (message) => this.onmessage({ data: JSON.stringify(message) }),
      closed: () => this.onclose(),
    });
    send = (text) => this.#transport.send(JSON.parse(text));
    close = () => this.#transport.close();
  };
  const client = await connect(undefined, options);
  t.after(() => client.close());
  await client.request("login", { token: "secret" });
  await client.request("new", { game: "g" });
  const pushes = [];
  client.onPush((push) => pushes.push(push));
  const count = (type) => server.requests.filter(({ t }) => t === type).length;
  return { server, client, pushes, count };
}

const closing = (client) => client.waitUntil(() => false);

for (const fault of ["cut before", "cut after", "storage after", { code: "storage" }]) {
  test(`moves and undos are made once after ${JSON.stringify(fault)}`, async (t) => {
    const { server, client } = await playing(t);
    server.faults = { act: fault, undo: fault };
    await Promise.all([client.act({ do: "one" }), client.act({ do: "two" })]);
    await Promise.all([client.request("undo"), client.act({ do: "three" })]);
    assert.deepEqual(server.applied, ["one", "two", "undo", "three"]);
  });
}

test("a damaged run fails its move, and the client stays", async (t) => {
  const { server, client, count } = await playing(t);
  server.faults.act = { code: "storage", damaged: true };
  await assert.rejects(client.act({ do: "one" }), { code: "storage" });
  assert.deepEqual([client.state, count("act")], ["connected", 1]);
});

test("a move whose number is stale is numbered again", async (t) => {
  const { server, client } = await playing(t);
  server.applied.push("earlier");
  await client.act({ do: "one" });
  assert.deepEqual(server.applied, ["earlier", "one"]);
});

test("each kind of unanswered request is sent again, or its outcome is unknown", async (t) => {
  const again =
    "ping games levels actions runs live scores rooms clock sync save privacy join " +
    "login resume watch replay leave";
  const unknown =
    "new step register password rename logout unregister abandon delete host ready say kick " +
    "part unheard_of";
  const outcome = async (type) => {
    const { server, client, count } = await playing(t);
    const before = count(type);
    server.faults[type] = "cut before";
    const result = await client.request(type, { room: "R" }).then(() => "ok", ({ name }) => name);
    await client.waitUntil(() => client.state === "connected");
    // Coming back takes one `login` and one `resume` of its own.
    return [result, count(type) - before - ["login", "resume"].includes(type)];
  };
  for (const type of again.split(" ")) {
    assert.deepEqual(await outcome(type), ["ok", 2], type);
  }
  for (const type of unknown.split(" ")) {
    assert.deepEqual(await outcome(type), ["OutcomeUnknown", 1], type);
  }
});

for (const [code, reason] of [["taken_over", "taken_over"], ["not_found", "lost"]]) {
  test(`a run that is refused with ${code} is detached, and the client stays`, async (t) => {
    const { server, client, pushes } = await playing(t);
    server.faults = { act: "cut before", resume: { code } };
    await assert.rejects(client.act({ do: "one" }), { code });
    await assert.rejects(client.act({ do: "two" }), { code: "not_attached" });
    assert.deepEqual(pushes, [{ t: "detached", run: "r", reason }]);
    assert.deepEqual([client.state, client.run, server.applied], ["connected", null, []]);
  });
}

test("a room is not joined again after an unanswered part", async (t) => {
  const { server, client, count } = await playing(t);
  await client.request("join", { room: "ABCDEF" });
  server.faults.part = "cut after";
  await assert.rejects(client.request("part"), { name: "OutcomeUnknown" });
  await client.request("ping");
  assert.deepEqual([client.room, count("join")], [null, 1]);
});

const ENDINGS = {
  "a final bye": [(server) => server.push({ t: "bye", code: "revoked", message: "Gone." }), /Gone/],
  "a refused token": [
    (server) => Object.assign(server, { faults: { login: { code: "unauthorized", message: "No." } } }).cut(),
    /No\./,
  ],
  "another server": [(server) => Object.assign(server, { instance: "two" }).cut(), /different server/],
};
for (const [name, [cause, message]] of Object.entries(ENDINGS)) {
  test(`${name} closes the client`, async (t) => {
    const { server, client, count } = await playing(t);
    cause(server);
    await assert.rejects(closing(client), message);
    await assert.rejects(client.request("ping"), message);
    assert.equal(count("login"), name === "a refused token" ? 2 : 1);
  });
}

test("without reconnect, storage is an error and a loss is the end", async (t) => {
  const { server, client } = await playing(t, { reconnect: false });
  server.faults.act = { code: "storage" };
  await assert.rejects(client.act({ do: "one" }), { code: "storage" });
  server.faults.act = "cut before";
  await assert.rejects(client.act({ do: "one" }), { name: "ConnectionLost" });
  assert.equal(client.state, "closed");
});

test("reconnecting for some seconds gives up after them", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => (now += 1000));
  const { server, client } = await playing(t, { reconnect: 2 });
  const states = [];
  client.onState((state) => states.push(state));
  Object.assign(server, { down: true }).cut();
  await assert.rejects(closing(client), { name: "ConnectionLost" });
  assert.deepEqual(states, ["reconnecting", "closed"]);
});

test("closing while it reconnects fails what waits, and tries no more", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { server, client, count } = await playing(t);
  server.cut();
  const waiting = client.act({ do: "one" });
  await client.close();
  await assert.rejects(waiting, /closed/);
  t.mock.timers.tick(60_000);
  await new Promise(setImmediate);
  assert.deepEqual([count("hello"), client.error], [1, null]);
});

test("a wait gives its value, or ends with its signal", async (t) => {
  const { server, client } = await playing(t);
  const watched = client.waitUntil(() => client.spectators);
  server.push({ t: "audience", count: 3 });
  assert.equal(await watched, 3);
  const stop = new AbortController();
  const never = client.waitUntil(() => false, { signal: stop.signal });
  stop.abort();
  await assert.rejects(never, { name: "AbortError" });
});

test("a listener that throws is reported, and costs the others nothing", async (t) => {
  const { server, client } = await playing(t);
  const [reports, events] = [[], []];
  const stop = client.onPush(() => assert.fail("A bug."));
  client.onEvent((event) => events.push(event.text));
  const reporting = t.mock.method(globalThis, "queueMicrotask", (report) => reports.push(report));
  server.push({ t: "patch", seq: 1, diff: {}, events: [{ text: "One." }] });
  stop();
  server.push({ t: "patch", seq: 2, diff: {}, events: [{ text: "Two." }] });
  reporting.mock.restore();
  assert.deepEqual([events, reports.length], [["One.", "Two."], 1]);
  assert.throws(reports[0], /A bug/);
});
