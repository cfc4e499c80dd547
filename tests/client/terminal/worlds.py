"""Small Loop worlds, and ways to get ahead in them through the SDK."""

import json


def ring(side=4, goal=None, **fields):
    steps = [way for way in ("RIGHT", "DOWN", "LEFT", "UP") for _ in range(side - 1)]
    world = {"width": side + 2, "height": side + 2, "path": {"x": 1, "y": 1, "path": steps}}
    return json.dumps(world | ({"goal-condition": goal} if goal else {}) | fields)


def held(view, slot):
    return [item for item in view["items"].values() if item["slot"] == slot]


def walk_until(condition, careful=False):
    """A `prepare` that lets time pass. A careful hero wears what he finds, and so stays alive."""

    async def prepare(client):
        while not condition(client.view):
            assert client.playing, "The run ended first."
            for offer in (await client.actions())["actions"] if careful else ():
                if offer["action"]["do"] == "equip" and "in place" not in offer["label"]:
                    await client.act(offer["action"])
                    break
            if client.view["stats"]["phase"] == "castle":
                await client.act("depart")
            await client.step(1000 if careful else 1)

    return prepare
