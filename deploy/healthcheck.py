"""The container's health check: exits with 0 if the server in it is ready."""

import http.client
import os
import ssl
import sys


def is_ready(connection: http.client.HTTPConnection) -> bool:
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False


port = int(os.environ["TICKHOLD_HTTP"].rpartition(":")[2])
# The certificate names the public host, not loopback, and nothing secret is sent.
unverified = ssl.create_default_context()
unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
plain = http.client.HTTPConnection("127.0.0.1", port, timeout=3)
encrypted = http.client.HTTPSConnection("127.0.0.1", port, timeout=3, context=unverified)
sys.exit(0 if is_ready(plain) or is_ready(encrypted) else 1)
