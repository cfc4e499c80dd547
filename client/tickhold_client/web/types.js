/** The shapes that the page's modules pass around. */
/** @import * as Api from "./protocol/api.js" */

/**
 * @typedef {Record<string, any>} Message
 * @typedef {[number, number]} Tile
 * @typedef {import("./protocol/core.js").Account} Account
 * @typedef {Api.ChatLine} ChatLine
 * @typedef {Api.Entity} Entity
 * @typedef {Api.Item} Item
 * @typedef {Api.Legend} Legend
 * @typedef {Api.Look} Look
 * @typedef {Api.Member & {left?: boolean}} Member
 * @typedef {Api.Reply<"actions">["actions"][number]} Offer
 * @typedef {Api.Seat} Seat
 * @typedef {Api.View} View
 */

export {};
