"""A conforming client, but for the one bug named on its command line: flawed.py BUG HOST:PORT"""

import json
import os
import select
import socket
import sys

import msgpack

bug, address = sys.argv[1:]
sock = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
PATCH_FIELDS = {"t", "seq", "diff", "events"}


def send(t, **fields):
    body = msgpack.packb({"t": t, **({} if bug == "no_id" else {"id": 1}), **fields})
    sock.sendall(len(body).to_bytes(4, "little" if bug == "little_endian" else "big") + body)


def messages():
    buffer = b""
    while True:
        if bug != "never_pings" and not select.select([sock], [], [], 0.2)[0]:
            send("ping")
        if not (data := sock.recv(1 << 16)):
            return
        buffer = data if bug == "no_buffer" else buffer + data
        while len(buffer) >= 4 and len(buffer) >= (end := 4 + int.from_bytes(buffer[:4])):
            if bug == "small_buffer" and end > 1 << 20:
                sys.exit("frame too large")
            yield msgpack.unpackb(buffer[4:end])
            buffer = b"" if bug == "drops_the_rest" else buffer[end:]


def merge(old, diff, depth=0):
    if bug == "merges_arrays" and isinstance(old, list) and isinstance(diff, list):
        return diff + old[len(diff) :]
    if bug == "32_bits" and type(diff) is int:
        return (diff + 2**31) % 2**32 - 2**31
    if not isinstance(diff, dict) or (bug == "shallow" and depth):
        return diff
    merged = dict(old) if isinstance(old, dict) else {}
    for key, value in diff.items():
        if (value is None and bug != "stores_nil") or (bug == "falsy" and not value):
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value, depth + 1)
    return merged


class Mirror:
    view = seq = None

    def snapshot(self, message):
        merges = bug == "merges_snapshots"
        self.view = merge(self.view, message["view"]) if merges else message["view"]
        if self.seq is None or bug != "keeps_seq":
            self.seq = message["seq"]
        print(json.dumps(self.view), flush=True)

    def patch(self, message):
        if bug == "closed_types" and message.keys() - PATCH_FIELDS:
            sys.exit("unknown field")
        if message["seq"] - 1 == self.seq or bug == "ignores_seq":
            self.view, self.seq = merge(self.view, message["diff"]), message["seq"]
            print(json.dumps(self.view), flush=True)
        elif self.seq is not None:
            self.seq = None
            send("sync")


mirror = Mirror()
send("hello", protocol=1)
send("new", game="conform", practice=True)
for count, message in enumerate(messages()):
    # After the reply to `hello`, and the snapshot.
    if bug == "next_is_the_reply" and count == 2 and message["t"] != "ok":
        sys.exit("no reply to `new`")
    if message["t"] in ("snapshot", "patch"):
        getattr(mirror, message["t"])(message)
    elif message["t"] == "bye":
        print("" if bug == "mute" else message["message"])
    elif message["t"] != "ok" and bug == "closed_messages":
        sys.exit("unknown message")
if bug == "lingers":
    os.read(os.pipe()[0], 1)
