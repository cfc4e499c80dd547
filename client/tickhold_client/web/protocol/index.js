/** The package, wherever there is a standard `WebSocket`. api.d.ts describes it. */
import { connectWith } from "./client.js";

export { ConnectionLost, OutcomeUnknown, Refused, TickholdError, Unreachable } from "./errors.js";

/** @type {typeof import("./api.js").connect} */
export const connect = (url, options) => connectWith(WebSocket, url, options);
