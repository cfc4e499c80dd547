/** @import * as Api from "./api.js" */

export class TickholdError extends Error {
  name = "TickholdError";
}

export class Unreachable extends TickholdError {
  name = "Unreachable";
}

/** @implements {Api.Refused} */
export class Refused extends TickholdError {
  name = "Refused";

  /** @param {Partial<Api.Replies["error"]> & {message: string}} fields */
  constructor(fields) {
    super(fields.message);
    /** @type {Api.Replies["error"]} The defaults are for a request that was never sent. */
    this.reply = { t: "error", id: 0, code: "bad_request", ...fields };
    this.code = this.reply.code;
  }
}

/** @implements {Api.ConnectionLost} */
export class ConnectionLost extends TickholdError {
  name = "ConnectionLost";

  /** @param {string} [code] */
  constructor(message = "The connection to the server is lost.", code = undefined) {
    super(message);
    this.code = code;
  }
}

export class OutcomeUnknown extends ConnectionLost {
  name = "OutcomeUnknown";
}

/** @typedef {Refused | ConnectionLost} Failure */

/**
 * For requests whose failure needs no answer. Any other error is a bug, and is thrown again.
 * @param {unknown} error
 * @returns {asserts error is Failure}
 */
export function ignoreFailure(error) {
  if (!(error instanceof Refused || error instanceof ConnectionLost)) throw error;
}
