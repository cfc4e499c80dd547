"""What can be checked of deploy/ with neither systemd nor a container engine running."""

import re
import ssl
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from tests.docs.blocks import block
from tests.support.cluster import ROOT
from tests.support.postgres import program
from tests.support.server import ServerProcess
from tickhold_client import Unreachable, connect
from tickhold_server.config.reader import load_settings

DEPLOY = ROOT / "deploy"
MANUAL = ROOT / "docs/operations.md"


def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path):
    analyze, unit = program("systemd-analyze"), tmp_path / "tickhold.service"
    # systemd checks that the command exists.
    installed = str(Path(sys.executable).parent)
    unit.write_text((DEPLOY / unit.name).read_text().replace("/opt/tickhold/bin", installed))
    verified = subprocess.run([analyze, "verify", unit], capture_output=True, text=True)
    assert verified.returncode == 0
    assert unit.name not in verified.stdout + verified.stderr
    security = [analyze, "security", "--offline=true", "--threshold=20", unit]
    subprocess.run(security, check=True, capture_output=True)


def test_the_example_settings_are_right():
    settings = load_settings(DEPLOY / "tickhold.toml", {}, {})
    assert (settings.data, settings.tls_key) == ("/var/lib/tickhold", str(DEPLOY / "key.pem"))


def test_the_image_copies_what_exists_and_sets_real_settings():
    dockerfile = (DEPLOY / "Dockerfile").read_text()
    copied = " ".join(re.findall(r"^COPY ([^-].*) \S+$", dockerfile, re.MULTILINE)).split()
    assert "pyproject.toml" in copied
    assert [name for name in copied if not (ROOT / name).exists()] == []
    settings = load_settings(None, dict(re.findall(r"(TICKHOLD_\w+)=(\S+)", dockerfile)), {})
    assert (settings.data, settings.http) == ("/data", "0.0.0.0:8426")


def test_compose_and_haproxy_agree_on_addresses():
    compose = (DEPLOY / "compose.yaml").read_text()
    *servers, proxy = re.findall(r"ipv4_address: ([\d.]+)", compose)
    backends = re.findall(r"_\d-([\d.]+):", (DEPLOY / "haproxy.cfg").read_text())
    assert backends == servers * 2
    variables = dict(re.findall(r"(TICKHOLD_\w+): ([^$\s]+)$", compose, re.MULTILINE))
    assert load_settings(None, variables, {}).trusted_proxies == [proxy]


def test_libpq_finds_its_files_and_the_settings_are_private():
    unit, manual = (DEPLOY / "tickhold.service").read_text(), MANUAL.read_text()
    [state] = re.findall(r"^StateDirectory=(.*)", unit, re.MULTILINE)
    assert f"\nEnvironment=HOME=/var/lib/{state}\n" in unit
    assert f"useradd --system --home-dir /var/lib/{state} " in manual
    assert "install -D -m 640 -g tickhold deploy/tickhold.toml" in manual


def test_a_backup_needs_no_temporary_directory(server, tmp_path):
    trace, command = tmp_path / "trace", [sys.executable, "-B", "-m", "tickhold_server"]
    command += ["backup", tmp_path / "backup", "--data", server.data_dir]
    strace = [program("strace"), "-f", "-o", trace, "-e", "trace=%file"]
    subprocess.run([*strace, *command], check=True, capture_output=True)
    made = re.findall(r'"(.*)".*(?:O_CREAT|O_TMPFILE)', trace.read_text())
    assert made
    assert [
        path for path in made if not path.startswith((f"{tmp_path}/", f"{server.data_dir}/"))
    ] == []


@pytest.mark.parametrize("as_documented", [True, False])
def test_the_recipe_for_an_authority_passes_strict_checks(tmp_path, monkeypatch, as_documented):
    program("openssl")
    recipe = block("docs/operations.md", "openssl req").replacing({"play.example.org": "localhost"})
    if not as_documented:
        recipe = recipe.replace("-addext keyUsage=critical,keyCertSign", "")
    subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, check=True, capture_output=True)
    strict = ssl.create_default_context(cafile=tmp_path / "ca.pem")
    # Python's default from 3.13.
    strict.verify_flags |= ssl.VERIFY_X509_STRICT
    monkeypatch.setattr(ssl, "create_default_context", lambda cafile: strict)
    flags = ["--tls-cert", tmp_path / "fullchain.pem", "--tls-key", tmp_path / "key.pem"]
    refused = pytest.raises(Unreachable, match=r"key usage extension.*Python 3\.13")
    with ServerProcess(tmp_path, *flags) as server, nullcontext() if as_documented else refused:
        connect(f"tls://localhost:{server.port}").close()
