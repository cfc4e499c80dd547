"""A whole client for any game: [SEED=text] python minimal.py [--views] GAME [HOST:PORT]"""

import json
import os
import socket
import sys
import threading

import msgpack

views_only = "--views" in sys.argv  # As `tickhold conform` wants it: print views, make no moves.
game, address, *_ = [*(word for word in sys.argv[1:] if word != "--views"), "127.0.0.1:8425"]
host, port = address.rsplit(":", 1)
sock = socket.create_connection((host, int(port)))
stream, sending = sock.makefile("rb"), threading.Lock()
view, legend, seq = {}, {}, None


def send(t, request_id=0, **fields):
    body = msgpack.packb({"t": t, "id": request_id, **fields})
    with sending:
        sock.sendall(len(body).to_bytes(4, "big") + body)


def merge(old, diff):
    if not isinstance(diff, dict):
        return diff
    old = old if isinstance(old, dict) else {}
    merged = old | {key: merge(old.get(key), value) for key, value in diff.items()}
    return {key: value for key, value in merged.items() if value is not None}


def receive():
    global view, legend, seq
    size = int.from_bytes(stream.read(4), "big") or sys.exit("The connection was lost.")
    message = msgpack.unpackb(stream.read(size))
    if message["t"] == "bye":
        sys.exit(message["message"])
    elif message["t"] == "snapshot":
        view, legend, seq = message["view"], message["legend"], message["seq"]
    elif message["t"] == "patch" and message["seq"] - 1 == seq:
        view, seq = merge(view, message["diff"]), message["seq"]
        print("".join(event["text"] + "\n" for event in message.get("events", [])), end="")
    elif message["t"] == "patch" and seq is not None:
        seq = None  # A gap: no patch applies until the next snapshot.
        send("sync")
    if views_only and message["t"] in ("snapshot", "patch"):
        print(json.dumps(view), flush=True)
    return message


def ask(t, **fields):
    send(t, request_id=1, **fields)  # Only one such request is out at a time, so one id will do.
    while (reply := receive()).get("id") != 1:
        pass
    if reply["t"] == "error":
        (sys.exit if t in ("hello", "new") else print)(reply["message"])
    return reply


def keep_alive(seconds):
    while not threading.Event().wait(seconds):
        send("ping")


def draw():
    grid, kinds = view["map"], legend["kinds"]
    entities = sorted(view["entities"].values(), key=lambda e: kinds[e["kind"]]["layer"])
    glyphs = {(e["x"], e["y"]): kinds[e["kind"]]["glyph"] for e in entities}
    for y in range(grid["top"], grid["top"] + grid["height"]):
        row = enumerate(grid["rows"][str(y)], grid["left"])
        print(f"{y:3}", "".join(glyphs.get((x, y), legend["tiles"][c]["glyph"]) for x, c in row))
    print(*(f"{key}={value}" for key, value in view["stats"].items()))
    print(*(f"{item['slot']}:{item['kind']}" for item in view["items"].values()))


idle_seconds = ask("hello", protocol=1)["limits"]["idle_seconds"]
threading.Thread(target=keep_alive, args=[idle_seconds / 3], daemon=True).start()
ask("new", game=game, seed=os.environ.get("SEED"), practice=True, paused=True)
while views_only:
    receive()
while view["status"] == "playing":
    draw()
    offers = ask("actions")["actions"]
    for number, offer in enumerate(offers):
        print(f"[{number}] {offer['label']}", *(f"{x},{y}" for x, y in offer.get("targets", [])))
    print("NUMBER [X,Y], Enter to pass time, or quit> ", end="", flush=True)
    words = (sys.stdin.readline() or "quit").replace(",", " ").split()
    try:
        if not words:
            ask("step", ticks=10)
        elif words == ["quit"]:
            ask("abandon")
        else:
            target = dict(zip("xy", map(int, words[1:]), strict=False))
            ask("act", action=offers[int(words[0])]["action"] | target)
    except (ValueError, IndexError):
        print("Type one of the numbers.")
print(f"You {view['status']}: {view['result']['summary']} Score: {view['result']['score']}")
