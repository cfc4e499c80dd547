"""The SDK under `tickhold conform --play`: python conforming_play.py HOST:PORT"""

import json
import sys

from tickhold_client import Refused, connect


def say(**line):
    # One write, since listeners print from another thread.
    print(json.dumps(line) + "\n", end="", flush=True)


with connect(sys.argv[1], reconnect=True) as client:
    client.on_push(lambda push: push["t"] == "detached" and say(detached=push["reason"]))
    client.login(token="conform")
    if "rooms" in client.hello["features"]:
        client.join("K7M2QX")
        client.ready()
        client.wait_until(lambda: client.room["status"] == "playing")
        client.wait_until(lambda: "starts_in" not in client.room)
    client.resume(client.member["run"] if client.room else "conform")
    for offer in client.actions()["actions"]:
        target = dict(zip("xy", offer["targets"][-1], strict=True)) if "targets" in offer else {}
        try:
            client.act(offer["action"] | target)
            say(outcome="ok")
        except Refused as refusal:
            if client.run is None:
                sys.exit()
            say(outcome=refusal.code)
    client.wait_until(lambda: not client.playing)
    say(view=client.view)
