// Plays any game at random for a while.
// npm install && node play.mjs [--seed TEXT] [--views] GAME [HOST:PORT]

import { createHash, randomUUID } from "node:crypto";
import { parseArgs } from "node:util";
import { Client } from "./client.mjs";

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
  const offer = pick((await client.ask("actions")).actions);
  if (offer) {
    const [x, y] = offer.targets ? pick(offer.targets) : [];
    await client.ask("act", { action: offer.targets ? { ...offer.action, x, y } : offer.action });
  }
  if (client.view.clock && client.view.status === "playing") await client.ask("step", { ticks: 10 });
}

async function play(client) {
  for (let turn = 0; turn < TURNS && client.view.status === "playing"; turn++) {
    await takeTurn(client);
  }
  if (client.view.status === "playing") await client.ask("abandon");
  const { status, result } = client.view;
  console.log(draw(client.view, client.legend));
  console.log(`You ${status}: ${result.summary} Score: ${result.score}`);
  client.close();
}

const [game = "sweeper", address = "127.0.0.1:8425"] = positionals;
const [host, port] = address.split(":");
const client = new Client(host, Number(port));

if (values.views) {
  // As `tickhold conform` wants it: print views, make no moves.
  client.on("view", (view) => console.log(JSON.stringify(view)));
  client.on("close", (why) => console.log(why));
} else {
  client.on("event", (event) => console.log(event.text));
}

try {
  await client.hello();
  await client.ask("new", { game, seed: values.seed, practice: true, paused: true });
  if (!values.views) await play(client);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
  client.close();
}
