// Plays any game at random for a while.
// npm install && node play.mjs [--seed TEXT] [--views] GAME [ws://HOST:PORT/ws]

import { createHash, randomUUID } from "node:crypto";
import { parseArgs } from "node:util";
import { TickholdError, connect } from "tickhold";

const TURNS = 100;

const options = { seed: { type: "string", default: randomUUID() }, views: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

// Math.random takes no seed.
let picks = 0;
function pick(choices) {
  const roll = createHash("sha256").update(`${values.seed} ${picks++}`).digest().readUInt32BE();
  return choices[roll % choices.length];
}

function draw({ map, entities }, { tiles, kinds }) {
  const rows = Array.from({ length: map.height }, (_, down) =>
    [...map.rows[map.top + down]].map((tile) => tiles[tile].glyph),
  );
  const byLayer = Object.values(entities).sort((a, b) => kinds[a.kind].layer - kinds[b.kind].layer);
  for (const { kind, x, y } of byLayer) rows[y - map.top][x - map.left] = kinds[kind].glyph;
  return rows.map((row) => row.join("")).join("\n");
}

async function takeTurn(client) {
  const offer = pick((await client.request("actions")).actions);
  if (offer) {
    const [x, y] = offer.targets ? pick(offer.targets) : [];
    await client.act(offer.targets ? { ...offer.action, x, y } : offer.action);
  }
  if (client.view.clock && client.playing) await client.request("step", { ticks: 10 });
}

async function play(client) {
  client.onEvent((event) => console.log(event.text));
  for (let turn = 0; turn < TURNS && client.playing; turn++) await takeTurn(client);
  if (client.playing) await client.request("abandon");
  const { status, result } = client.view;
  console.log(draw(client.view, client.legend));
  console.log(`You ${status}: ${result.summary} Score: ${result.score}`);
}

const [game = "sweeper", address] = positionals;
let client;
try {
  // A practice run ends with its connection.
  client = await connect(address, { reconnect: false });
  // As `tickhold conform` wants it: print views, make no moves.
  if (values.views) client.onPush(() => client.view && console.log(JSON.stringify(client.view)));
  await client.request("new", { game, seed: values.seed, practice: true, paused: true });
  await (values.views ? client.waitUntil(() => false) : play(client));
} catch (error) {
  if (!(error instanceof TickholdError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await client?.close();
}
