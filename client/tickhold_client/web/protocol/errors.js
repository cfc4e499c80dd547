/** @import {Message} from "./types.js" */

/** The request was refused, and nothing has changed unless the code is `storage`. */
export class Refused extends Error {
  /** @param {Message} reply */
  constructor(reply) {
    super(reply.message);
    /** @type {string} */
    this.code = reply.code;
    this.reply = reply;
  }
}

/** The connection ended before the reply came, so the request may or may not have taken effect. */
export class ConnectionLost extends Error {
  /** @param {Message} [bye] The server's last word, if it had one. */
  constructor(bye) {
    super(bye?.message ?? "The connection to the server is lost.");
    /** @type {string | undefined} */
    this.code = bye?.code;
  }
}

/**
 * For requests whose failure needs no answer. Any other error is a bug, and is thrown again.
 * @param {unknown} error
 */
export function ignoreFailure(error) {
  if (!(error instanceof Refused || error instanceof ConnectionLost)) throw error;
}
