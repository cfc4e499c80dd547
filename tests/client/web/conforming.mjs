// The page's protocol core, under the contract of `tickhold conform --websocket`.
import { Client } from "../../../client/tickhold_client/web/protocol/client.js";
import { ignoreFailure } from "../../../client/tickhold_client/web/protocol/errors.js";
import { webSocket } from "../../../client/tickhold_client/web/protocol/websocket.js";

const client = new Client(webSocket(process.argv.at(-1)));
const printView = () => console.log(JSON.stringify(client.run.view));
client.addEventListener("snapshot", printView);
client.addEventListener("patch", printView);
client.addEventListener("online", () => {
  client.attach("new", { game: "conform", practice: true }).catch(ignoreFailure);
});
client.addEventListener("offline", ({ detail: loss }) => {
  console.log(loss.message);
  client.stop();
});
await client.start();
