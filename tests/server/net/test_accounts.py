import pytest
from twisted.internet.defer import Deferred


@pytest.mark.parametrize("name", ["a", "x" * 24, "Zoë_9-", "नमस्ते", "玩家"])
def test_names_of_any_script_are_taken(rig, name):
    assert rig.connect().ok("register", name=name)["name"] == name


@pytest.mark.parametrize(
    "name", ["", "x" * 25, "a b", "[b]x", "<i>", "\x1b[2J", "a\n", "a\u202eb", "\u3164", "½"]
)
def test_other_names_are_refused(rig, name):
    assert rig.connect().refused("register", name=name) == "bad_request"


@pytest.mark.parametrize("twin", ["STRASSE", "\uff53traße", "stra\u034fße"])
def test_names_are_unique_however_they_are_written(rig, twin):
    rig.player(name="Straße")
    assert rig.connect().refused("register", name=twin) == "name_taken"


def test_a_password_opens_the_account_from_elsewhere(rig):
    owner = rig.player(name="Ada")
    stranger = rig.connect()
    assert stranger.refused("login", name="Ada", password="") == "unauthorized"
    owner.ok("password", password="engine")
    assert stranger.refused("login", name="Ada", password="wrong") == "unauthorized"
    assert stranger.ok("login", name="ADA", password="engine")["name"] == "Ada"


def test_changing_a_password_needs_the_old_one_and_revokes_other_tokens(rig):
    owner = rig.connect().register("ada", password="one")
    other = rig.connect()
    other_token = other.ok("login", name="ada", password="one")["token"]
    assert owner.refused("password", password="two") == "unauthorized"
    assert owner.refused("password", password="two", old="three") == "unauthorized"
    owner.ok("password", password="two", old="one")
    assert rig.connect().refused("login", token=other_token) == "unauthorized"
    assert rig.again(owner).name == "ada"
    Deferred.fromCoroutine(rig.server.review_logins())
    assert other.until("bye")["code"] == "revoked"
    owner.ok("ping")


def test_wrong_passwords_are_rate_limited(rig):
    rig.restart(wrong_passwords_per_minute=2)
    client = rig.connect().register("ada", password="right")
    for _ in range(3):
        client.ok("login", name="ada", password="right")
    for _ in range(2):
        assert client.refused("login", name="ada", password="wrong") == "unauthorized"
    error = client.ask("login", name="Ada", password="right")
    assert (error["code"], error["retry_after"]) == ("rate_limited", 60)
    rig.clock.advance(60)
    client.ok("login", name="ada", password="right")


def test_the_store_holds_neither_token_nor_password(rig):
    client = rig.connect().register("ada", password="a secret phrase")
    stored = b"".join(path.read_bytes() for path in rig.path.parent.iterdir())
    assert b"$argon2id$" in stored
    assert client.token.encode() not in stored
    assert b"a secret phrase" not in stored


def test_logging_in_leaves_the_attached_run(rig):
    client = rig.player("tally")
    client.login(rig.player().token)
    assert client.refused("sync") == "not_attached"
    assert rig.host.worlds == {}


@pytest.mark.parametrize("kind", ["resume", "delete", "privacy"])
def test_a_run_is_only_its_own_accounts(rig, kind):
    owner, stranger = rig.player("abacus"), rig.player()
    assert stranger.refused(kind, run=owner.run, private=True) == "not_found"
    assert stranger.ok("runs")["runs"] == []
    owner.act("win")


def test_a_win_unlocks_a_mode_for_that_account_for_good(rig):
    winner, other = rig.player("abacus"), rig.player()
    winner.act("win")
    winner.ok("delete", run=winner.run)
    rig.restart()
    winner, other = rig.again(winner), rig.again(other)

    def locked(client):
        return [game["modes"][1].get("locked", False) for game in client.ok("games")["games"]]

    assert (locked(winner), locked(other)) == ([True, False], [True, True])
    winner.ok("new", game="abacus", mode="hard")
    assert other.refused("new", game="abacus", mode="hard", practice=True) == "locked"


def test_a_practice_win_unlocks_nothing(rig):
    client = rig.player("abacus", practice=True)
    client.act("win")
    assert client.refused("new", game="abacus", mode="hard") == "locked"
