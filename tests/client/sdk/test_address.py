import pytest

from tickhold_client import Address, BadAddress


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("example.org", "tcp://example.org:8425"),
        (" Example.org:99 ", "tcp://example.org:99"),
        ("tcp://10.0.0.1:1/", "tcp://10.0.0.1:1"),
        ("TLS://example.org", "tls://example.org:8425"),
        ("::1", "tcp://[::1]:8425"),
        ("[::1]", "tcp://[::1]:8425"),
        ("tls://[fe80::1%eth0]:65535", "tls://[fe80::1%eth0]:65535"),
    ],
)
def test_an_address_reads_and_prints(text, meaning):
    assert str(Address.parse(text)) == meaning
    assert Address.parse(meaning) == Address.parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "HOST"),
        (":80", "HOST"),
        ("a b", "HOST"),
        ("a..b", "HOST"),
        ("[nonsense]:1", "brackets"),
        ("host/path", "HOST"),
        ("http://host", "tls://"),
        ("host:", "port"),
        ("host:0", "port"),
        ("host:65536", "port"),
        ("host:²", "port"),
    ],
)
def test_a_bad_address_names_its_cause(text, cause):
    with pytest.raises(BadAddress, match=cause):
        Address.parse(text)


@pytest.mark.parametrize("text", ["localhost", "127.0.0.9", "::1", "::ffff:127.0.0.1", "tls://far"])
def test_this_machine_and_tls_are_not_in_clear(text):
    assert not Address.parse(text).in_clear


@pytest.mark.parametrize("text", ["far", "192.0.2.1", "localhost.example.org", "127.0.0.1.example"])
def test_another_machine_without_tls_is_in_clear(text):
    assert Address.parse(text).in_clear
