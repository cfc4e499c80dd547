"""The PROXY header and TLS, alone and together, on real sockets."""

import pytest
import pytest_twisted
import trustme
from twisted.internet import ssl

from tickhold_protocol import FrameReader, decode, encode, frame

# Twisted's `CertificateOptions` takes only pyOpenSSL's own types.
pytestmark = pytest.mark.filterwarnings("ignore:Passing pyOpenSSL")

METRICS = b"GET /metrics HTTP/1.0\r\n\r\n"
HELLO = frame(encode({"t": "hello", "id": 0, "protocol": 1}))
BEHIND_PROXY = {"trusted_proxies": ["127.0.0.1"], "metrics_from": ["192.0.2.1"]}


def header(source):
    return f"PROXY TCP4 {source} 127.0.0.1 4000 8425\r\n".encode()


def messages(peer):
    reader = FrameReader(2**20)
    reader.feed(peer.received)
    return [decode(payload) for payload in iter(reader.read, None)]


def trusting(authority):
    root = ssl.Certificate.loadPEM(authority.cert_pem.bytes())
    return ssl.optionsForClientTLS("localhost", trustRoot=root)


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def certificate(authority, tmp_path):
    """The settings for a certificate that only its chain connects to the authority."""
    issued = authority.create_child_ca().issue_cert("localhost")
    (tmp_path / "cert.pem").write_bytes(b"".join(pem.bytes() for pem in issued.cert_chain_pems))
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    return {"tls_cert": str(tmp_path / "cert.pem"), "tls_key": str(tmp_path / "key.pem")}


@pytest.mark.parametrize(("source", "status"), [("192.0.2.1", 200), ("192.0.2.2", 404)])
@pytest_twisted.ensureDeferred
async def test_the_address_in_the_header_is_the_one_that_counts(loopback, source, status):
    loopback.serve(**BEHIND_PROXY)
    assert (await loopback.send(loopback.http_port, header(source) + METRICS)).status == status


@pytest_twisted.ensureDeferred
async def test_a_header_may_come_in_pieces_until_the_deadline(loopback, rig):
    loopback.serve(**BEHIND_PROXY)
    in_time, late = [await loopback.connect(loopback.tcp_port) for _ in range(2)]
    late.transport.write(b"PROXY ")
    for byte in header("192.0.2.1"):
        in_time.transport.write(bytes([byte]))
        # Another connection's answer shows that the server has read the byte.
        await loopback.send(loopback.http_port, header("192.0.2.2") + METRICS)
    in_time.transport.write(HELLO)
    await loopback.until(lambda: messages(in_time))
    rig.clock.advance(rig.server.settings.limits.hello_seconds)
    await loopback.until(lambda: late.closed)
    assert (messages(in_time)[0]["t"], in_time.closed, late.received) == ("ok", False, b"")


@pytest_twisted.ensureDeferred
async def test_a_trusted_proxy_without_a_header_is_refused_and_logged(loopback, caplog):
    loopback.serve(**BEHIND_PROXY)
    assert (await loopback.send(loopback.http_port, METRICS)).received == b""
    assert "must speak the PROXY protocol" in caplog.text


@pytest_twisted.ensureDeferred
async def test_a_header_from_anybody_else_is_a_bad_request(loopback):
    loopback.serve(**BEHIND_PROXY | {"trusted_proxies": ["192.0.2.9"]})
    assert (await loopback.send(loopback.http_port, header("192.0.2.1") + METRICS)).status == 400


@pytest_twisted.ensureDeferred
async def test_tls_carries_every_reply_and_then_the_bye(loopback, certificate, authority):
    loopback.serve(**certificate)
    peer = await loopback.connect(loopback.tcp_port)
    peer.transport.startTLS(trusting(authority))
    pings = [frame(encode({"t": "ping", "id": number})) for number in range(1, 2000)]
    peer.transport.write(b"".join([HELLO, *pings, frame(b"")]))
    await loopback.until(lambda: peer.closed)
    *replies, bye = messages(peer)
    assert [reply["id"] for reply in replies] == list(range(2000))
    assert bye["code"] == "bad_frame"


@pytest_twisted.ensureDeferred
async def test_tls_begins_after_the_header(loopback, certificate, authority):
    loopback.serve(**certificate, **BEHIND_PROXY)
    peer = await loopback.connect(loopback.http_port)
    peer.transport.getHandle().send(header("192.0.2.1"))
    # The server reads the header alone, before there is anything to pass on.
    await loopback.send(loopback.http_port, b"no header")
    peer.transport.startTLS(trusting(authority))
    peer.transport.write(METRICS)
    await loopback.until(lambda: peer.closed)
    assert peer.status == 200


@pytest_twisted.ensureDeferred
async def test_a_failed_handshake_frees_its_place(loopback, rig, certificate, authority):
    rig.restart(connections=1)
    loopback.serve(**certificate)
    assert b"protocol" not in (await loopback.send(loopback.tcp_port, HELLO)).received
    peer = await loopback.connect(loopback.tcp_port)
    peer.transport.startTLS(trusting(authority))
    peer.transport.write(HELLO)
    await loopback.until(lambda: messages(peer))
    assert messages(peer)[0]["t"] == "ok"
