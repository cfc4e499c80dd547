"""A public server: TLS, a proxy in front, closed registration, and what it says of itself."""

import json
import logging
import socket
import ssl
import struct
import subprocess
import sys

import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families

from tests.operations.commands import refusal
from tests.support.cluster import PROXY_ADDRESS, ROOT, fetch
from tests.support.server import ServerProcess
from tests.support.wire import Talker, Wire
from tickhold_client import Unreachable, connect
from tickhold_protocol import FrameReader
from tickhold_server.monitoring.logs import PlainLines
from tickhold_server.net.proxy import read_header

SETTINGS = f"""
tls_cert = "cert.pem"
tls_key = "key.pem"
trusted_proxies = ["{PROXY_ADDRESS}"]
registration = false

[limits]
wrong_passwords_per_minute = 1
"""
V2 = b"\r\n\r\n\0\r\nQUIT\n"


def v1(source):
    return f"PROXY TCP4 {source} 127.0.0.1 4000 8425\r\n".encode()


def v2(source, extra=b""):
    six = ":" in source
    packed = socket.inet_pton(socket.AF_INET6 if six else socket.AF_INET, source)
    body = packed * 2 + struct.pack("!HH", 4000, 8425) + extra
    return V2 + struct.pack("!BBH", 0x21, 0x21 if six else 0x11, len(body)) + body


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("public"), trustme.CA()
    issued = authority.create_child_ca().issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    issued.private_key_pem.write_to_path(folder / "key.pem")
    (folder / "cert.pem").write_bytes(b"".join(pem.bytes() for pem in issued.cert_chain_pems))
    (folder / "tickhold.toml").write_text(SETTINGS)
    with ServerProcess(folder, "--config", folder / "tickhold.toml") as server:
        server.ca_file = folder / "ca.pem"
        server.context = ssl.create_default_context(cafile=server.ca_file)
        yield server
    assert "Traceback" not in server.log()


def dial(server, port, header, source=PROXY_ADDRESS):
    plain = socket.create_connection((server.host, port), 60, (source, 0))
    plain.sendall(header)
    return server.context.wrap_socket(plain, server_hostname=server.host)


class Proxied(Wire):
    def __init__(self, server, header):
        Talker.__init__(self)
        self.socket, self._reader = dial(server, server.port, header), FrameReader(2**20)
        self.hello = self.ok("hello", protocol=1)


def test_tls_is_verified_on_both_ports(public):
    with connect(public.url, ca_file=public.ca_file) as client:
        assert client.new("sweeper", practice=True)["run"]
    with pytest.raises(Unreachable, match="certificate"):
        connect(public.url)
    assert fetch(f"{public.http_url}/healthz", public.context) == (200, "ok\n")


def test_a_handshake_may_offer_protocols_as_browsers_and_curl_do(public):
    context = ssl.create_default_context(cafile=public.ca_file)
    context.set_alpn_protocols(["h2", "http/1.1"])
    assert fetch(f"{public.http_url}/healthz", context) == (200, "ok\n")


def test_a_key_of_another_certificate_is_refused(public, tmp_path):
    trustme.CA().issue_cert("127.0.0.1").private_key_pem.write_to_path(key := tmp_path / "key.pem")
    line = refusal("--data", tmp_path, "--tls-cert", public.data_dir / "cert.pem", "--tls-key", key)
    assert "must be a PEM certificate and its unencrypted key" in line


def test_registration_can_be_closed(public):
    with Proxied(public, v1("192.0.2.9")) as wire:
        assert wire.hello["registration"] is False
        assert wire.refused("register", name="ada") == "unauthorized"


def test_limits_count_against_the_address_that_a_trusted_proxy_gives(public):
    codes = []
    for header in (v1("192.0.2.1"), v2("192.0.2.1"), v2("192.0.2.2"), v2("2001:db8::1")):
        with Proxied(public, header) as wire:
            codes.append(wire.refused("login", name="ada", password="guess"))
    assert codes == ["unauthorized", "rate_limited", "unauthorized", "unauthorized"]


@pytest.mark.parametrize(
    ("source", "header"),
    [("127.0.0.1", v1("192.0.2.1")), (PROXY_ADDRESS, b"")],
    ids=["a header from a stranger", "a proxy without one"],
)
def test_a_header_is_taken_exactly_from_trusted_proxies(public, source, header):
    with pytest.raises((ssl.SSLError, ConnectionError)):
        dial(public, public.port, header, source)


@pytest.mark.parametrize(("visitor", "status"), [("192.0.2.1", b"404"), ("127.0.0.1", b"200")])
def test_metrics_are_not_public_through_a_proxy(public, visitor, status):
    with dial(public, public.http_port, v2(visitor)) as connection:
        connection.sendall(b"GET /metrics HTTP/1.1\r\nHost: tickhold\r\n\r\n")
        assert connection.recv(100).split()[1] == status


@pytest.mark.parametrize(
    ("header", "source"),
    [
        (v1("192.0.2.1"), "192.0.2.1"),
        (b"PROXY TCP6 2001:db8::1 ::1 4000 8425\r\n", "2001:db8::1"),
        (b"PROXY UNKNOWN\r\n", None),
        (v2("192.0.2.1", extra=b"\x04\0\1\0"), "192.0.2.1"),
        (v2("2001:db8::1"), "2001:db8::1"),
        (V2 + b"\x20\0\0\0", None),
    ],
)
def test_a_header_is_read_however_it_is_cut(header, source):
    assert [read_header(header[:cut]) for cut in range(len(header))] == [None] * len(header)
    read = read_header(header + b"hello\r\n")
    assert (read.length, read.source and read.source.host) == (len(header), source)


@pytest.mark.parametrize(
    "data", [b"G", v1("nobody"), b"PROXY " + b"x" * 101, V2 + b"\x31\x11\0\0", V2 + b"\x21\x11\0\1"]
)
def test_a_broken_header_is_refused(data):
    with pytest.raises(ValueError, match=r"header|address"):
        read_header(data)


def test_the_containers_health_check(server, public):
    def status(port):
        command = [sys.executable, ROOT / "deploy/healthcheck.py"]
        return subprocess.run(command, env={"TICKHOLD_HTTP": f"0.0.0.0:{port}"}).returncode

    assert [status(port) for port in (server.http_port, public.http_port, server.port)] == [0, 0, 1]


def metrics(server):
    families = text_string_to_metric_families(fetch(f"{server.http_url}/metrics")[1])
    return {
        (sample.name.removeprefix("tickhold_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_follow_play(server):
    with Wire(server) as wire:
        wire.register().ok("new", game="loop")
        while wire.view["tick"] == 0:
            wire.receive()
        wire.ok("save")
        wire.refused("watch", run="0")
        seen = metrics(server)
    assert (seen["worlds",], seen["errors_total", "not_found"]) == (1, 1)
    counted = ["connections", "ticks_total", "received_bytes_total", "sent_bytes_total"]
    for name in [*counted, "tick_lateness_seconds_count", "commit_seconds_count"]:
        assert seen[name,] >= 1


def test_the_log_is_json_and_holds_no_secret(server):
    with Wire(server) as wire:
        wire.register("Grace", password="first-secret")
        wire.ok("password", old="first-secret", password="second-secret")
        wire.refused("login", name="Grace", password="third-secret")
        wire.refused("login", name="fourth-secret", password="x")
        wire.refused("login", token="fifth-secret")
        run = wire.ok("new", game="sweeper")["run"]
        wire.write(b"\0\0\0\x0csixth-secret")
        wire.until("bye")
    entries = [json.loads(line) for line in server.log().splitlines()]
    assert all({"time", "level", "message"} <= set(entry) for entry in entries)
    for expected in [
        {"event": "started"},
        {"event": "registered", "player": "Grace", "peer": "127.0.0.1"},
        {"event": "wrong_password", "player": "Grace"},
        {"event": "run_started", "run": run, "game": "sweeper"},
        {"event": "bye", "code": "bad_frame"},
    ]:
        assert any(expected.items() <= entry.items() for entry in entries)
    assert "-secret" not in server.log()
    assert wire.token not in server.log()


def test_a_log_at_a_terminal_keeps_users_text_on_its_line():
    record = logging.makeLogRecord({"msg": "Map\n\x1b[2J", "levelname": "INFO", "created": 0})
    record.fields = {"event": "x", "player": "a\rb"}
    line = "1970-01-01T00:00:00.000Z info Map\\n\\x1b[2J player=a\\rb"
    assert PlainLines().format(record) == line
