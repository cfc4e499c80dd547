// test_types.py expects an error on each line that is marked, and on no other.
import { connect, Refused, type DungeonAction, type LoopAction, type Pushes, type SweeperAction } from "tickhold";
import { Core } from "tickhold"; // wrong

const client = await connect();
await connect("ws://127.0.0.1:8426/ws", { reconect: false }); // wrong

const run: string = (await client.request("new", { game: "loop", paused: true })).run;
await client.request("new", { game: "loop", practise: true }); // wrong
await client.request("new", { game: 1 }); // wrong
await client.request("neww", { game: "loop" }); // wrong
await client.request("resume", { run });
await client.request("resume", {}); // wrong
await client.request("resume"); // wrong
await client.request("clock", { speed: 3 }); // wrong
await client.request("undo");
await client.request("undo", { n: 1 }); // wrong
await client.request("games", { game: "loop" }); // wrong
(await client.request("games")).games[0].modes[0].seats?.[1].toFixed();
(await client.request("games")).runs; // wrong

client.onPush((push) => push.t === "chat" && push.text.trim());
client.onPush((push) => push.t === "patch" && push.text); // wrong
client.onState((state) => state === "offline"); // wrong
const room: Pushes["room"] = await client.waitUntil(() => client.room);
room.members[0].name; // wrong
client.room.status; // wrong
client.view.entities.player.hp + client.view.tick;
client.view.tick.trim(); // wrong

await client.act({ do: "fire", x: 1, y: 2 });
await client.act({ x: 1 }); // wrong
await client.act((await client.request("actions")).actions[0].action);
const dungeon = await connect<DungeonAction>();
await dungeon.act({ do: "move", dir: "up" });
await dungeon.act((await dungeon.request("actions")).actions[0].action);
await dungeon.act({ do: "move", dir: "north" }); // wrong
await dungeon.act({ do: "move" }); // wrong
await dungeon.request("act", { action: { do: "depart" } }); // wrong
const others: [LoopAction, SweeperAction] = [{ do: "depart" }, { do: "flag", x: 1, y: 2 }];
const flag: SweeperAction = { do: "flag", x: 1 }; // wrong

await client.close().catch((error) => error instanceof Refused && error.reply.retry_after);
