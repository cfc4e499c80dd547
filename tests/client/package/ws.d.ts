// As much of `ws` as the package uses. Its published types would make Node's globals the page's.
declare module "ws" {
  export const WebSocket: typeof globalThis.WebSocket;
}
