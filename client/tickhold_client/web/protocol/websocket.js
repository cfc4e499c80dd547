/** @import {Dial} from "./connection.js" */

/**
 * The JSON transport.
 * @param {string | URL} url
 * @param {typeof WebSocket} [Socket] The platform's own, or that of the package `ws`.
 * @returns {Dial}
 */
export function webSocket(url, Socket = WebSocket) {
  return (listener) => {
    /** @type {WebSocket & {terminate?: () => void}} */
    const socket = new Socket(url, "tickhold.1.json");
    /** @type {string[]} */
    const waiting = [];
    socket.onopen = () => waiting.splice(0).forEach((text) => socket.send(text));
    socket.onmessage = (event) => listener.message(JSON.parse(event.data));
    socket.onclose = () => listener.closed();
    // Only `ws` says what went wrong. It has no message if each of a name's addresses failed.
    socket.onerror = (/** @type {Event & Partial<ErrorEvent>} */ { error }) =>
      listener.closed(error?.message || error?.code);
    return {
      send(message) {
        if (socket.readyState === Socket.CONNECTING) waiting.push(JSON.stringify(message));
        else if (socket.readyState === Socket.OPEN) socket.send(JSON.stringify(message));
      },
      // A graceful close would keep Node waiting for a peer that may be dead.
      close: () => (socket.terminate ? socket.terminate() : socket.close()),
    };
  };
}
