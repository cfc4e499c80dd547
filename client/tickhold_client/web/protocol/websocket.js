/** @import {Dial} from "./types.js" */

/**
 * The JSON transport, for wherever there is a standard `WebSocket`.
 * @param {string | URL} url
 * @returns {Dial}
 */
export function webSocket(url) {
  return (listener) => {
    const socket = new WebSocket(url, "tickhold.1.json");
    /** @type {string[]} */
    const waiting = [];
    socket.onopen = () => waiting.splice(0).forEach((text) => socket.send(text));
    socket.onmessage = (event) => listener.message(JSON.parse(event.data));
    socket.onclose = socket.onerror = () => listener.closed();
    return {
      send(message) {
        if (socket.readyState === WebSocket.CONNECTING) waiting.push(JSON.stringify(message));
        else if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
      },
      close: () => socket.close(),
    };
  };
}
