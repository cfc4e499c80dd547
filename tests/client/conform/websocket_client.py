"""Just enough of a WebSocket client for a few cases: websocket_client.py FORMAT URL"""

import json
import sys

import msgpack
from websockets.sync.client import connect

from tickhold_protocol import apply

form, url = sys.argv[1:]
codec = msgpack if form == "msgpack" else json
with connect(url, subprotocols=[f"tickhold.1.{form}"], proxy=None) as websocket:
    websocket.send(codec.dumps({"t": "hello", "id": 1, "protocol": 1}))
    websocket.send(codec.dumps({"t": "new", "id": 2, "game": "conform"}))
    view = {}
    for message in map(codec.loads, websocket):
        view = message.get("view") or apply(view, message.get("diff", {}))
        print(json.dumps(view) if view else "", message.get("message", ""), sep="\n")
