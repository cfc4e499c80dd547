/** A server with one run. `faults` maps a request's type to what befalls the next such one. */
export function fakeServer() {
  const server = { applied: [], requests: [], faults: {}, instance: "one", attachments: 0 };
  server.chat = [];
  const answer = (request, push) => {
    const acts = server.applied.length;
    if (request.t === "hello")
      return { instance: server.instance, limits: { idle_seconds: 90, request_bytes: 500 } };
    if (request.t === "login") return { name: "ada", token: request.token };
    if (request.t === "join") {
      push({ t: "room", room: request.room, match: 0, members: [{ player: "ada" }] });
      return { room: request.room, chat: server.chat };
    }
    if (request.t === "new" || request.t === "resume") {
      const attachment = `a${++server.attachments}`;
      push({ t: "snapshot", run: "r", role: "player", seq: acts, acts, attachment, view: {} });
    }
    if (request.log) return { log: [{ text: "Earlier." }] };
    if (request.t !== "act" && request.t !== "undo") return {};
    if (request.n !== acts + 1) return { t: "error", code: "stale", acts };
    if (request.action?.do === "cheat") return { t: "error", code: "illegal_action" };
    server.applied.push(request.action?.do ?? "undo");
    return {};
  };
  server.dial = (listener) => {
    let open = true;
    const cut = () => {
      open = false;
      listener.closed();
    };
    Object.assign(server, { cut, push: listener.message });
    if (server.down) setImmediate(cut);
    const receive = (request) => {
      if (!open) return;
      server.requests.push(request);
      const fault = server.faults[request.t];
      delete server.faults[request.t];
      if (fault === "swallow") return;
      if (fault === "cut before") return cut();
      const reply = fault?.code ? { t: "error", ...fault } : answer(request, listener.message);
      if (fault === "storage after") Object.assign(reply, { t: "error", code: "storage" });
      if (fault === "cut after") return cut();
      listener.message({ t: "ok", id: request.id, ...reply });
    };
    return { send: (request) => setImmediate(receive, request), close: () => (open = false) };
  };
  return server;
}
