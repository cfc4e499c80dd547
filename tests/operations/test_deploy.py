"""What can be checked of deploy/ with neither systemd nor a container engine running."""

import re
import subprocess
import sys
from pathlib import Path

from tests.support.cluster import ROOT
from tests.support.postgres import program
from tickhold_server.config.reader import load_settings

DEPLOY = ROOT / "deploy"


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
