"""The protocol page's advice for each unanswered request makes it take effect exactly once."""

import pytest

from tests.protocol.test_page import section, table
from tests.support import rooms
from tests.support.rig import Rig
from tests.support.toy_games import Abacus, Tally, variant
from tests.support.toy_shared_game import Club
from tickhold_server.store import StorageError, Store

GAMES = {"tally": Tally, "abacus": variant(Abacus, undo=True), "club": Club}
ADD = {"do": "add", "amount": 1}
FATES = ["never arrives", "reply is lost", "storage, not stored", "storage, but stored"]


class Trouble:
    """Sends requests to one fate."""

    def __init__(self, rig, fate):
        self._rig, self._fate = rig, fate
        self.took_effect = fate in ("reply is lost", "storage, but stored")

    def send(self, client, request, **fields):
        """Returns the connection to go on with, which is logged in only if it is the old one."""
        if self._fate.startswith("storage"):
            with pytest.MonkeyPatch.context() as patch:
                self._fail_a_write(patch)
                assert client.refused(request, **fields) == "storage"
            self._rig.run(1)
            return client
        if self.took_effect:
            client.send(request, **fields)
            self._rig.run(0.125)
        client.close()
        return self._rig.connect()

    def send_and_log_in(self, client, request, **fields):
        back = self.send(client, request, **fields)
        return back if back is client else back.login(client.token)

    def send_and_resume(self, client, request, **fields):
        run, attachment = client.snapshot["run"], client.snapshot["attachment"]
        back = self.send_and_log_in(client, request, **fields)
        back.ok("resume", run=run, attachment=attachment)
        return back

    def _fail_a_write(self, patch):
        transact = Store._transact

        def failing(store, query, *, write=False):
            if not write:
                return transact(store, query)
            patch.undo()
            if self.took_effect:
                transact(store, query, write=True)
            raise StorageError("the disk is gone")

        patch.setattr(Store, "_transact", failing)


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path / "store.db", GAMES)


@pytest.fixture(params=FATES)
def trouble(rig, request):
    return Trouble(rig, request.param)


@pytest.fixture(params=FATES[:2])
def cut(rig, request):
    """For requests that write nothing."""
    return Trouble(rig, request.param)


@pytest.fixture
def room(rig):
    """Its code, its host and a guest."""
    members = [rig.player(name="ada"), rig.player(name="bob")]
    return rooms.gather(members, "abacus", "race"), *members


def run_ids(client):
    return [row["run"] for row in client.ok("runs")["runs"]]


def room_codes(client):
    return [row["room"] for row in client.ok("rooms", mine=True)["rooms"]]


def test_each_request_is_tried_here():
    own = {request for request in table("Unanswered") if f"test_{request}" in globals()}
    assert own | set(repeatable("run")) == set(table("Unanswered"))


def repeatable(run):
    return {name: {} for name in ("ping", "games", "runs", "actions", "sync", "save", "live")} | {
        "hello": {"protocol": 1},
        "rooms": {},
        "levels": {"run": run},
        "clock": {"speed": 2},
        "privacy": {"run": run, "private": True},
        "replay": {"run": run},
        "watch": {"player": "ada"},
        "scores": {"game": "tally"},
    }


@pytest.mark.parametrize("name", repeatable("run"))
def test_twice_does_no_harm(rig, name):
    assert "Twice does no harm" in table("Unanswered", section("Reconnecting"))[name][0]
    client = rig.player("tally", "ada", paused=True)
    fields = repeatable(client.run)[name]
    back = Trouble(rig, "reply is lost").send_and_resume(client, name, **fields)
    back.ok(name, **fields)
    back.ok("resume", run=client.run)
    assert (run_ids(back), back.snapshot["acts"], back.view["tick"]) == ([client.run], 0, 0)


def test_login(rig, cut):
    token = rig.player(name="ada").token
    assert cut.send(rig.connect(), "login", token=token).login(token).name == "ada"


def test_resume(rig, trouble):
    client = rig.player("abacus")
    fields = {"run": client.run, "attachment": client.snapshot["attachment"]}
    trouble.send_and_resume(client, "resume", **fields).ok("act", action=ADD, n=1)


def test_join(rig, trouble):
    quick = {"game": "abacus", "kind": "race"}
    back = trouble.send_and_log_in(rig.player(), "join", **quick)
    assert [back.ok("join", **quick)["room"]] == room_codes(back)


def test_act(rig, trouble):
    client = rig.player("abacus")
    fields = {"action": ADD, "n": 1, "run": client.run}
    back = trouble.send_and_resume(client, "act", **fields)
    if back.snapshot["acts"] < 1:
        back.ok("act", **fields)
    assert back.view["stats"]["total"] == 1


def test_undo(rig, trouble):
    client = rig.player("abacus")
    client.ok("act", action=ADD)
    client.ok("act", action=ADD)
    back = trouble.send_and_resume(client, "undo", n=3, run=client.run)
    if back.snapshot["acts"] < 3:
        back.ok("undo", n=3, run=client.run)
    assert back.view["stats"]["total"] == 1


def test_leave(rig, trouble):
    back = trouble.send_and_log_in(rig.player("tally"), "leave")
    assert (back.refused("sync"), rig.host.worlds) == ("not_attached", {})


@pytest.mark.parametrize("daily", [False, True])
def test_new(rig, trouble, daily):
    client = rig.player("abacus")
    back = trouble.send_and_log_in(client, "new", game="abacus", daily=daily)
    if unknown := set(run_ids(back)) - {client.run}:
        back.ok("resume", run=unknown.pop())
    else:
        back.ok("new", game="abacus", daily=daily)
    assert sorted(run_ids(back)) == sorted([back.snapshot["run"], client.run])
    assert ("daily" in back.snapshot) == daily
    blindly = back.ask("new", game="abacus", daily=daily)
    assert blindly.get("code") == ("limit" if daily else None)


def test_a_practice_run_cannot_be_resumed(rig):
    client = rig.player("abacus", practice=True)
    client.close()
    assert rig.again(client).refused("resume", run=client.run) == "not_found"


def test_a_slow_request_can_take_effect_after_looking(rig):
    client = rig.player()
    rig.services.builder.held = True
    client.send("new", game="abacus")
    client.close()
    back = rig.again(client)
    assert run_ids(back) == []
    rig.services.builder.held = False
    rig.run(0.125)
    assert len(run_ids(back)) == 1


def test_step(rig, trouble):
    back = trouble.send_and_resume(rig.player("tally", paused=True), "step", ticks=5)
    if short := 5 - back.view["tick"]:
        back.ok("step", ticks=short)
    assert back.view["tick"] == 5


def test_step_in_a_replay(rig, cut):
    client = rig.player("tally", paused=True)
    client.ok("step", ticks=9)
    client.ok("replay", run=client.run)
    back = cut.send_and_log_in(client, "step", ticks=5)
    back.ok("replay", run=client.run, **{"from": 5})
    assert back.view["tick"] == 5


def test_abandon(rig, trouble):
    back = trouble.send_and_resume(rig.player("abacus"), "abandon")
    if back.view["status"] == "playing":
        back.ok("abandon")
    assert [row["status"] for row in back.ok("runs")["runs"]] == ["lost"]


@pytest.mark.parametrize("is_shared", [False, True])
def test_delete(rig, trouble, is_shared):
    client = rig.player(None if is_shared else "abacus")
    if is_shared:
        rooms.gather(members := [client, rig.player()], "club", "shared")
        rooms.start(members)
    rig.run(0.125)
    back = trouble.send_and_log_in(client, "delete", run=client.run)
    code = back.ask("delete", run=client.run).get("code")
    assert (code, run_ids(back)) == ("not_found" if trouble.took_effect else None, [])


def test_register(rig, trouble):
    fields = {"name": "ada", "password": "secret"}
    back = trouble.send(rig.connect(), "register", **fields)
    if back.ask("register", **fields).get("code") == "name_taken":
        back.ok("login", **fields)
    assert run_ids(back) == []


def test_password(rig, trouble):
    client = rig.connect().register("ada", password="old")
    back = trouble.send(client, "password", password="new", old="old")
    if back.ask("login", name="ada", password="new").get("code") == "unauthorized":
        back.login(client.token).ok("password", password="new", old="old")
        back.ok("login", name="ada", password="new")
    assert back.login(client.token).name == "ada"


def test_rename(rig, trouble):
    client = rig.player(name="ada")
    back = trouble.send(client, "rename", name="eve")
    if back.login(client.token).name == "ada":
        back.ok("rename", name="eve")
    assert rig.again(client).name == "eve"


def check_logging_out(rig, trouble, name):
    client = rig.player()
    back = trouble.send(client, name)
    if back.ask("login", token=client.token).get("code") != "unauthorized":
        back.ok(name)
    assert rig.connect().refused("login", token=client.token) == "unauthorized"


def test_logout(rig, trouble):
    check_logging_out(rig, trouble, "logout")


def test_unregister(rig, trouble):
    check_logging_out(rig, trouble, "unregister")


def test_host(rig, trouble, room):
    known, ada, _ = room
    back = trouble.send_and_log_in(ada, "host", game="club", kind="shared")
    if unknown := set(room_codes(back)) - {known}:
        back.ok("join", room=unknown.pop())
    else:
        back.ok("host", game="club", kind="shared")
    assert room_codes(back) == [rooms.room_of(back)["room"], known]


def test_ready(rig, trouble, room):
    code, ada, bob = room
    bob.ok("ready", ready=True)
    back = trouble.send_and_log_in(ada, "ready", ready=True)
    back.ok("join", room=code)
    if rooms.room_of(back)["match"] == 0:
        back.ok("ready", ready=True)
    assert rooms.room_when(back, lambda room: room["status"] == "playing")["match"] == 1


def test_say(rig, trouble, room):
    code, ada, bob = room
    back = trouble.send_and_log_in(ada, "say", text="Hello.")
    if not back.ok("join", room=code)["chat"]:
        back.ok("say", text="Hello.")
    assert [line["text"] for line in bob.ok("join", room=code)["chat"]] == ["Hello."]


def test_kick(rig, trouble, room):
    code, ada, bob = room
    back = trouble.send_and_log_in(ada, "kick", player="bob")
    back.ok("join", room=code)
    if len(rooms.room_of(back)["members"]) == 2:
        back.ok("kick", player="bob")
    assert bob.refused("join", room=code) == "not_found"


def test_part(rig, trouble, room):
    code, _, bob = room
    back = trouble.send_and_log_in(bob, "part")
    if code in room_codes(back):
        back.ok("join", room=code)
        back.ok("part")
    assert room_codes(back) == []


def test_only_resume_settles_an_action_while_the_store_fails(rig, monkeypatch):
    def failing(*_, **__):
        raise StorageError("the disk is gone")

    client = rig.player("abacus")
    resume = {"run": client.run, "attachment": client.snapshot["attachment"]}
    with monkeypatch.context() as patch:
        patch.setattr(Store, "_transact", failing)
        assert client.refused("act", action=ADD, n=1) == "storage"
        client.ok("sync")
        assert client.snapshot["acts"] == 1
        assert client.refused("resume", **resume) == "storage"
    client.ok("resume", **resume)
    assert client.snapshot["acts"] == 0
