"""A client that passes `--play`, but for the one bug named on its command line.

    flawed_play.py BUG STRATEGY WINDOW HOST:PORT

WINDOW is how many moves it sends at once. STRATEGY is what it does about a move in doubt:

    compare   compares its `n` with the next snapshot's `acts`
    resend    sends it again with the same `n`, and compares that with the `acts` of `stale`
    report    as `compare`, but prints `storage` and goes on
"""

import itertools
import json
import socket
import sys

import msgpack

bug, strategy, window, address = sys.argv[1:]


def say(**line):
    print(json.dumps(line), flush=True)


def lose_run(reason):
    say(detached=reason)
    sys.exit()


def stored(name, number):
    """The number as it is kept in a variable, which a bug makes too small."""
    size = {f"{name}_in_one_byte": 1 << 8, f"{name}_in_two_bytes": 1 << 16}.get(bug)
    return number % size if size else number


def merge(old, diff):
    if not isinstance(diff, dict):
        return diff
    old = old if isinstance(old, dict) else {}
    merged = old | {key: merge(old.get(key), value) for key, value in diff.items()}
    return {key: value for key, value in merged.items() if value is not None}


def action_of(offer):
    action = offer["action"]
    if "targets" in offer:
        x, y = offer["targets"][-1]
        action |= {"x": y, "y": x} if bug == "swaps_x_and_y" else {"x": x, "y": y}
    if bug == "known_fields_only":
        return {key: action[key] for key in action if key in ("do", "dir", "item", "x", "y")}
    if bug == "leaves_out_zero":
        return {key: value for key, value in action.items() if value != 0}
    return action


class Connection:
    def __init__(self, on_push):
        self.on_push = on_push
        self.socket = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.ids = itertools.count()
        self.unanswered = []
        self.replies = {}

    def send(self, t, **fields):
        number = next(self.ids)
        if t != "sync" or bug != "forgets_its_sync":
            self.unanswered.append(number)
        body = msgpack.packb({"t": t, "id": stored("id", number), **fields})
        self.socket.sendall(len(body).to_bytes(4) + body)
        return number

    def read(self):
        if not (head := self.stream.read(4)):
            raise ConnectionError
        message = msgpack.unpackb(self.stream.read(int.from_bytes(head)))
        if "id" not in message:
            self.on_push(message)
            return
        by_order = bug in ("replies_by_order", "forgets_its_sync")
        number = self.unanswered[0] if by_order else message["id"]
        if number in self.replies:
            sys.exit(f"a second reply to request {number}")
        if number in self.unanswered:
            self.unanswered.remove(number)
            self.replies[number] = message

    def reply(self, number):
        while number not in self.replies:
            self.read()
        return self.replies[number]

    def request(self, t, **fields):
        return self.reply(self.send(t, **fields))


class Player:
    def __init__(self):
        self.room = self.snapshot = self.view = self.seq = None
        self.run = "conform"
        self.connect()
        # The `n` of the last move that is known to have taken effect.
        self.acts = 0 if bug == "counts_from_zero" else self.snapshot["acts"]
        self.moves = [action_of(offer) for offer in self.connection.request("actions")["actions"]]

    def on_push(self, push):
        match push["t"]:
            case "snapshot":
                if bug == "counts_a_move_twice" and self.snapshot:
                    self.acts = push["acts"]
                self.snapshot, self.view, self.seq = push, push["view"], stored("seq", push["seq"])
            case "patch":
                self.on_patch(push)
            case "room":
                self.room = push
            case "detached" if bug != "ignores_detached":
                lose_run(push["reason"])
            case "bye" if bug == "exits_on_bye":
                sys.exit()

    def on_patch(self, patch):
        if patch["seq"] - 1 == self.seq:
            self.view, self.seq = merge(self.view, patch["diff"]), stored("seq", patch["seq"])
        elif self.seq is not None:
            self.seq = None
            self.connection.send("sync")

    def connect(self):
        self.connection = Connection(self.on_push)
        features = self.connection.request("hello", protocol=1)["features"]
        name = self.connection.request("login", token="conform")["name"]
        if "rooms" in features and bug != "ignores_rooms":
            self.take_seat(name)
        self.resume()

    def take_seat(self, name):
        if not (self.room and bug == "joins_once"):
            self.connection.request("join", room="K7M2QX")
        if self.room["status"] == "waiting":
            self.connection.request("ready", ready=True)
        while self.room["status"] != "playing" or "starts_in" in self.room:
            self.connection.read()
        self.run = next(each["run"] for each in self.room["members"] if each["player"] == name)

    def resume(self):
        returning = self.snapshot and bug != "no_attachment"
        fields = {"attachment": self.snapshot["attachment"]} if returning else {}
        reply = self.connection.request("resume", run=self.run, **fields)
        if reply["t"] == "error":
            lose_run(reply["code"])

    def reconnect(self):
        try:
            self.connect()
        except ConnectionError:
            if bug == "reconnects_once":
                raise
            self.reconnect()

    def play(self):
        while self.moves or self.view["status"] == "playing":
            try:
                if self.moves:
                    self.send_moves()
                else:
                    self.connection.read()
            except ConnectionError:
                self.reconnect()
                self.after_cut()
        say(view=self.view)

    def send_moves(self):
        first = (self.seq if bug == "counts_patches" else self.acts) + 1
        sent = {
            n: self.connection.send(
                "act",
                run=self.run,
                action=action,
                **({} if bug == "no_n" else {"n": stored("n", n)}),
            )
            for n, action in enumerate(self.moves[: int(window)], first)
        }
        for n, number in sent.items():
            if not self.settle(n, self.connection.reply(number)):
                break
        # The rest are sent again, but not while they could still take effect.
        for number in sent.values():
            self.connection.reply(number)

    def settle(self, n, reply):
        """Whether the reply gave its move an outcome."""
        code = "ok" if reply["t"] == "ok" or bug == "ignores_error" else reply["code"]
        if code == "storage":
            self.after_storage()
            return False
        if code == "stale" and bug != "gives_up_on_stale":
            if strategy != "resend" or reply["acts"] < n:
                return False
            code = "ok"
        self.finish(code)
        return True

    def finish(self, outcome):
        say(outcome=outcome)
        del self.moves[0]
        self.acts += outcome == "ok"

    def after_cut(self):
        if bug == "never_resends":
            self.finish("ok")
        elif bug == "resends_blindly":
            self.acts = self.snapshot["acts"]
        elif strategy != "resend" and bug != "no_n":
            self.compare()

    def after_storage(self):
        if bug == "patch_for_ok" and self.moves[0]["do"] in self.view["stats"]:
            self.finish("ok")
        if strategy == "resend":
            return
        self.resume()
        if strategy == "report":
            self.finish("storage")
        if strategy == "report" or bug == "renumbers_after_storage":
            self.acts = self.snapshot["acts"]
        self.compare()

    def compare(self):
        while self.acts < self.snapshot["acts"]:
            self.finish("ok")


Player().play()
