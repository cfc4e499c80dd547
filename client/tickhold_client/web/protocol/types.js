/** The shapes that the server sends. Any of them may carry further fields. */

/**
 * @typedef {Record<string, any>} Message
 * @typedef {{name: string, token: string, has_password: boolean}} Account
 * @typedef {[number, number]} Tile
 * @typedef {{kind: string, x: number, y: number} & Message} Entity
 * @typedef {{kind: string, slot: string, order: number} & Message} Item
 * @typedef {{name: string, about: string, glyph: string, colour: string, layer: number,
 *   travel?: "free" | "avoid" | "never" | "portal"} & Message} Look
 * @typedef {{action: Message, label: string, key?: string, targets?: Tile[], confirm?: string,
 *   warning?: string}} Offer
 * @typedef {{player: string, present: boolean}} Seat
 * @typedef {{player: string, text: string, at: string}} ChatLine
 * @typedef {{player: string, ready: boolean, online: boolean, run?: string, seat?: number,
 *   summary?: string, status?: string, score?: number, place?: number} & Message} Member
 */

/**
 * @typedef {object} ViewFields
 * @property {number} tick
 * @property {"playing" | "won" | "lost"} status
 * @property {{paused: boolean, speed: number}} [clock]
 * @property {{left: number, top: number, width: number, height: number,
 *   rows: Record<string, string>}} map
 * @property {Record<string, Entity>} entities
 * @property {Record<string, Item>} items
 * @property {Message} stats
 * @property {Record<string, Message>} goal
 * @property {Message} [result]
 * @typedef {ViewFields & Message} View
 */

/**
 * @typedef {object} LegendFields
 * @property {Record<string, Look>} tiles
 * @property {Record<string, Look>} kinds
 * @property {Message[]} stats
 * @property {Message[]} slots
 * @property {string[]} [help]
 * @typedef {LegendFields & Message} Legend
 */

/**
 * Opens a transport. It reports decoded messages, and closing or failing to open, but never before
 * it has returned. Messages sent before it is open wait.
 * @callback Dial
 * @param {{message: (message: Message) => void, closed: () => void}} listener
 * @returns {{send: (message: Message) => void, close: () => void}}
 */

export {};
