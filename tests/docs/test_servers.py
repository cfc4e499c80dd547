"""The docs' commands and settings that serve. Port 0 stands in for each port that they name."""

import itertools
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.docs.blocks import ROOT, block
from tests.docs.shell import Shell, commands
from tests.support.postgres import PASSWORD, program
from tests.support.server import ServerProcess
from tests.support.wire import Wire
from tickhold_client import connect
from tickhold_server.config.reader import load_settings

FREE_PORTS = {"TICKHOLD_LISTEN": "127.0.0.1:0", "TICKHOLD_HTTP": "127.0.0.1:0"}


@contextmanager
def serving(shell, command):
    """The game port's address and the page's URL. It must then stop cleanly."""
    with shell.start(command) as process:
        ready = (line.split()[-1] for line in process.stdout if line.startswith("listening on "))
        addresses = list(itertools.islice(ready, 2))
        assert len(addresses) == 2, f"{command} did not serve"
        yield addresses
        process.terminate()
        assert process.wait() == 0


@pytest.mark.parametrize(
    "command",
    [
        commands(block("README.md", "./run server").text)[0],
        block("docs/operations.md", "tickhold-server\n").text.strip(),
        block("docs/operations.md", "--dev").text.strip(),
        block("docs/operations.md", "--listen ADDRESS")
        .replacing({"ADDRESS:8425": "127.0.0.1:0", "ADDRESS:8426": "127.0.0.1:0"})
        .strip(),
    ],
)
def test_serving(tmp_path, command):
    shell = Shell(tmp_path, **({} if "--listen" in command else FREE_PORTS))
    with serving(shell, command) as (address, page), connect(address) as client:
        assert client.hello["web"] == page
    assert (tmp_path / "data/tickhold/tickhold.db").exists()


def test_the_ports_that_those_would_take():
    settings = load_settings(None, {}, {})
    assert (settings.tcp_address, settings.http_address) == ("127.0.0.1:8425", "127.0.0.1:8426")


def test_the_settings_behind_a_proxy(tmp_path):
    (tmp_path / "tickhold.toml").write_text(block("docs/operations.md", "forwarded_from =").text)
    settings = load_settings(tmp_path / "tickhold.toml", {}, {})
    assert settings.forwarded_from == ["127.0.0.1"]
    for proxy in ("nginx.conf", "Caddyfile"):
        text = (ROOT / "deploy" / proxy).read_text()
        assert settings.http in text
        assert settings.public_url.removeprefix("https://") in text


def test_the_files_of_a_public_server(tmp_path):
    """Under a scratch root, and with the group of whoever runs the tests."""
    root = {each: f"{tmp_path}{each}" for each in ("/etc/", "/opt/", "/path/to/")}
    text = block("docs/operations.md", "useradd").replacing(
        root | {"-g tickhold": f"-g {os.getgid()}", "-m venv": "-m venv --without-pip"}
    )
    _useradd, venv, _pip, *installs, _systemctl = commands(text)
    assert [each for each in installs if not each.startswith("install ")] == []
    (tmp_path / "deploy").symlink_to(ROOT / "deploy")
    shell = Shell(tmp_path)
    shell.run("mkdir -p etc/systemd/system path/to; touch path/to/fullchain.pem path/to/key.pem")
    shell.run("\n".join([venv, *installs]))
    unit = (tmp_path / "etc/systemd/system/tickhold.service").read_text()
    assert "/opt/tickhold/bin/tickhold-server --config /etc/tickhold/tickhold.toml" in unit
    assert (tmp_path / "opt/tickhold/bin/python").exists()
    settings = load_settings(tmp_path / "etc/tickhold/tickhold.toml", {}, {})
    modes = {Path(file).stat().st_mode & 0o777 for file in (settings.tls_cert, settings.tls_key)}
    assert modes == {0o640}


def test_the_backup_that_a_container_would_run(server, tmp_path):
    text = block("docs/operations.md", "docker exec").replacing({"/data/": f"{tmp_path}/"})
    backup = commands(text)[0].removeprefix("docker exec tickhold ")
    assert backup.startswith("tickhold-server ")
    Shell(tmp_path, TICKHOLD_DATA=server.data_dir).run(backup)
    assert (tmp_path / "backup.db").stat().st_size


def test_moving_to_a_cluster(postgres, tmp_path):
    # The tests' own superuser is called tickhold.
    text = block("docs/operations.md", "createuser").replacing(
        {
            "--pwprompt tickhold": "--pwprompt keeper",
            "--owner tickhold": "--owner keeper",
            "tickhold@db": f"keeper@127.0.0.1:{postgres.port}",
            "/var/lib/tickhold": tmp_path / "old",
            "10.0.0.11:8425": "127.0.0.1:0",
            "10.0.0.11:8426": "127.0.0.1:0",
        }
    )
    create, move, serve = commands(text)
    program("createuser")
    with ServerProcess(tmp_path / "old") as old, Wire(old) as client:
        client.register("ada")
        old.stop()
    shell = Shell(
        tmp_path, PGHOST="127.0.0.1", PGPORT=postgres.port, PGUSER="tickhold", PGPASSWORD=PASSWORD
    )
    shell.run(create, typed=f"{PASSWORD}\n" * 2)
    shell.run(move)
    with serving(shell, serve) as (address, _), connect(address) as moved:
        assert moved.login(token=client.token)["name"] == "ada"
