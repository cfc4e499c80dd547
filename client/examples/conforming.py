"""The SDK under `tickhold conform`: python conforming.py HOST:PORT"""

import json
import sys

from tickhold_client import ConnectionLost, connect

with connect(sys.argv[1]) as client:
    client.on_push(lambda push: print(json.dumps(client.view), flush=True))
    try:
        client.new("conform", practice=True)
        client.wait_until(lambda: False)
    except ConnectionLost as why:
        print(why)
