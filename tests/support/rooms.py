"""Short ways to get clients into a room and its match, on the rig or over the wire."""

from tests.support.postgres import query

COUNTDOWN = 3


def room_of(client):
    """The last `room` that a client has read."""
    return next(push for push in reversed(client.pushes) if push["t"] == "room")


def member(client, name=None):
    [row] = [each for each in room_of(client)["members"] if each["player"] == (name or client.name)]
    return row


def room_when(client, condition):
    while not condition(room_of(client)):
        client.until("room")
    return room_of(client)


def view_when(client, condition):
    while not condition(client.view):
        assert client.receive()["t"] != "detached"
    return client.view


def gather(clients, game, kind, **choices):
    """Put clients that have accounts into a new room, and return its code."""
    code = clients[0].ok("host", game=game, kind=kind, **choices)["room"]
    for client in clients[1:]:
        client.ok("join", room=code)
    return code


def start(clients, before_resuming=lambda: None):
    """Get ready and resume. Each client then has its `run`."""
    match = room_of(clients[0])["match"] + 1
    for client in clients:
        client.ok("ready", ready=True)
    room_when(clients[-1], lambda room: room["match"] == match)
    before_resuming()
    for client in clients:
        room_when(client, lambda room: room["match"] == match)
        client.run = member(client)["run"]
        client.ok("resume", run=client.run)


def skip_countdown(url):
    """For the runs of a cluster that nobody has resumed yet."""
    query(url, "UPDATE runs SET starts_at = 0 WHERE owner IS NULL RETURNING id")
