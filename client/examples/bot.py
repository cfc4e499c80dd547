"""A bot that plays Sweeper at random: python bot.py [HOST:PORT]"""

import random
import sys

from tickhold_client import connect

with connect(*sys.argv[1:]) as client:
    client.new("sweeper", seed="demo", practice=True)
    client.on_event(lambda event: print(event["text"]))
    while client.playing:
        offers = [offer for offer in client.actions()["actions"] if "targets" not in offer]
        client.act(random.choice(offers)["action"])
    print("Score:", client.view["result"]["score"])
