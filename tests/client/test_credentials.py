import stat

import pytest

from tickhold_client import credentials
from tickhold_client.credentials import Account, CredentialsError

ANN, BOB = Account("ann", "token-a"), Account("bob", "token-b")


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKHOLD_DATA", str(tmp_path / "data"))
    return tmp_path / "data" / credentials.FILE_NAME


def test_each_server_has_its_token_in_a_file_that_only_the_user_can_read(file):
    credentials.store("one", ANN)
    file.chmod(0o644)
    credentials.store("two", BOB)
    assert [credentials.load(key) for key in ("one", "two", "three")] == [ANN, BOB, None]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_changing_accounts_loses_no_token():
    credentials.store("server", ANN)
    credentials.store("server", BOB)
    assert (credentials.load("server"), credentials.others("server")) == (BOB, [ANN])
    credentials.store("server", ANN)
    assert (credentials.load("server"), credentials.others("server")) == (ANN, [BOB])


def test_a_renamed_account_is_not_kept_twice_and_a_forgotten_one_not_at_all():
    for account in (BOB, ANN, Account("anna", ANN.token)):
        credentials.store("server", account)
    assert (credentials.load("server").name, credentials.others("server")) == ("anna", [BOB])
    credentials.forget(ANN.token)
    assert (credentials.load("server"), credentials.others("server")) == (None, [BOB])


@pytest.mark.parametrize(
    ("address", "key"),
    [
        ("127.0.0.1:4001", "instance:abc"),
        ("localhost", "instance:abc"),
        ("tls://[::1]:4002", "instance:abc"),
        ("Play.example", "tcp://play.example:8425"),
        ("tls://play.example:8425", "tls://play.example:8425"),
    ],
)
def test_only_a_server_on_this_machine_is_known_by_the_id_that_it_claims(address, key):
    assert credentials.server_key(address, {"instance": "abc"}) == key


def test_a_damaged_file_is_reported_and_left_alone(file):
    credentials.store("server", ANN)
    file.write_text(broken := file.read_text()[:-9])
    with pytest.raises(CredentialsError, match="is damaged"):
        credentials.store("other", BOB)
    assert file.read_text() == broken


def test_a_file_that_is_not_unicode_is_reported_and_left_alone(file):
    credentials.store("tcp://café.example:8425", ANN)
    file.write_bytes(saved := file.read_text(encoding="utf-8").encode("cp1252"))
    with pytest.raises(CredentialsError, match=r"is damaged.*utf-8"):
        credentials.store("other", BOB)
    assert file.read_bytes() == saved


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_that_an_editor_saved_in_another_unicode_still_reads(file, encoding):
    credentials.store("server", ANN)
    file.write_text(file.read_text(), encoding=encoding, newline="\r\n")
    assert credentials.load("server") == ANN


@pytest.mark.parametrize(
    ("login", "first"), [("ann.lee", "annlee"), ("$$", "player"), ("x" * 40, "x" * 19)]
)
def test_picked_names_are_valid_whatever_the_login_name(monkeypatch, login, first):
    monkeypatch.setattr("getpass.getuser", lambda: login)
    names = list(credentials.local_names())
    assert names[0] == first
    assert max(map(len, names)) <= 24


def test_a_name_that_has_passed_to_another_account_costs_no_token():
    namesake = Account("ann", "token-c")
    for account in (ANN, namesake, BOB):
        credentials.store("server", account)
    assert credentials.others("server") == [ANN, namesake]
