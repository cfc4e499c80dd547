/**
 * The package in Node. Node 20 has no `WebSocket`, and that of later ones neither says why it
 * failed nor lets go of a dead server.
 */
import { WebSocket } from "ws";
import { connectWith } from "./client.js";

export * from "./index.js";

/** @type {typeof import("./api.js").connect} */
export const connect = (url, options) => connectWith(WebSocket, url, options);
