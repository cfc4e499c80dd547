"""The conversation that a release is recorded in."""

from tests.faults.playing import GAMES
from tests.protocol.recording import Recorder
from tests.releases.filling import OWN_MAP, PASSWORD, begin, take_turns
from tests.support import rooms
from tests.support.wire import Wire


class WithoutProgress(Wire):
    """Skips each `room` that tells only of progress, since a timer sends those."""

    _outline = None

    def read(self):
        while (message := super().read()) and message["t"] == "room":
            members = [member | {"summary": ""} for member in message["members"]]
            outline = message | {"members": members, "ends_in": 0}
            if outline != self._outline:
                self._outline = outline
                break
        return message


class _Speaker(Recorder, WithoutProgress):
    """Adds to the `lines` of all connections, so that they keep the order of cause and effect."""

    def __init__(self, server, number, lines):
        self._number, self._lines = number, lines
        super().__init__(server, hello=False)

    def write(self, data):
        super().write(data)
        self._lines.append([self._number, *self.conversation.pop()])

    def read(self):
        message = super().read()
        self._lines.append([self._number, *self.conversation.pop()])
        return message


def converse(server):
    """Every request, the usual refusals and three matches, as `(connection, sender, message)`."""
    lines = []
    with _Speaker(server, 0, lines) as player, _Speaker(server, 1, lines) as other:
        player.refused("hello", protocol=0)
        player.ok("hello", protocol=1)
        other.ok("hello", protocol=1, features=["rooms"])
        other.ok("games")
        _open_an_account(player)
        for game in GAMES:
            _play_and_watch(player, other, game)
        _play_an_own_map(player)
        player.name = player.ok("rename", name="speaker")["name"]
        other.refused("register", name="speaker")
        other.register("listener")
        _kick(player, other)
        for game, kind in (("dungeon", "race"), ("sweeper", "shared"), ("loop", "shared")):
            _play_a_match([player, other], game, kind)
        player.ok("unregister", password=PASSWORD)
        other.ok("logout")
    return lines


def _open_an_account(player):
    player.ok("ping")
    player.refused("runs")
    player.register("talker")
    player.ok("password", password=PASSWORD)
    player.ok("login", name="talker", password=PASSWORD)
    player.login(player.token)
    player.ok("games")
    player.refused("actions")
    player.refused("new", game="sweeper", mode="doom")


def _play_and_watch(player, onlooker, game):
    run = begin(player, game, seed="release")
    action = player.ok("actions")["actions"][0]["action"]
    player.refused("act", action={"do": "dance"})
    player.refused("act", action=action, n=1)
    player.ask("clock", speed=2)
    for request in ("sync", "save", "leave", "runs"):
        player.ok(request)
    player.ok("resume", run=run, log=True)
    onlooker.ok("live")
    onlooker.ok("watch", run=run)
    onlooker.refused("abandon")
    player.ok("abandon")
    onlooker.ok("replay", run=run)
    onlooker.ok("step", ticks=5)
    onlooker.ok("scores", game=game)
    player.ok("privacy", run=run, private=True)
    player.ok("delete", run=run)
    onlooker.refused("replay", run=run)


def _play_an_own_map(player):
    player.refused("new", game="dungeon", map_text="{")
    run = player.ok("new", game="dungeon", map_text=OWN_MAP, seed="release")["run"]
    player.act("move", dir="right")
    player.ok("undo", n=2, run=run)
    player.refused("act", action={"do": "rewind", "ticks": 1})
    player.ok("levels", game="dungeon", map_text=OWN_MAP)
    player.ok("new", again=run)
    player.ok("leave")


def _kick(host, guest):
    code = host.ok("host", game="sweeper", kind="race", public=True)["room"]
    host.ok("say", text="hello")
    guest.ok("rooms")
    guest.ok("join", room=code)
    guest.ok("ready", ready=True)
    host.ok("kick", player=guest.name)
    host.ok("part")


def _play_a_match(seats, game, kind):
    rooms.gather(seats, game, kind)
    rooms.start(seats)
    first, last = seats
    # `step` is refused while another seat is present.
    last.ok("leave")
    take_turns(first, game)
    last.ok("resume", run=last.run)
    first.ok("abandon")
    rooms.room_when(first, lambda room: room["members"][0]["status"] == "lost")
    rooms.room_when(last, lambda room: room["members"][0]["status"] == "lost")
    last.ok("abandon")
    for seat in seats:
        rooms.room_when(seat, lambda room: room["status"] == "waiting")
        rooms.view_when(seat, lambda view: "seed" in view.get("result", ()))
    for seat in seats:
        seat.ok("leave")
        seat.ok("part")
