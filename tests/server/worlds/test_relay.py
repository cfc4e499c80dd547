"""A relay on one server's store, where a test can order its reads among the player's writes."""

from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred

from tickhold_protocol import decode
from tickhold_server.store import runs
from tickhold_server.store.cluster import RunState
from tickhold_server.worlds.cluster.relay import Relay


def play(rig, player, moves):
    for move in moves:
        player.ok("save") if move == "save" else player.act("add", amount=1)
    with rig.database.transaction(write=False) as tx:
        return runs.find(tx, player.run)


@pytest.mark.parametrize("earlier", [[], ["add"], ["add", "save"]], ids=str)
@pytest.mark.parametrize("meanwhile", [[], ["add"], ["add", "add"], ["add", "save"]], ids=str)
def test_each_patch_is_shown_once_whatever_is_stored_while_a_relay_opens(rig, earlier, meanwhile):
    player = rig.player("abacus")
    found = play(rig, player, earlier)
    play(rig, player, meanwhile)
    relays, shown = [], []
    opening = Relay.open(found, found.seq, rig.services, lambda relay: None)
    Deferred.fromCoroutine(opening).addCallback(relays.append)
    rig.settle()
    [relay] = relays
    relay.audience.add(SimpleNamespace(attach=lambda source: None, show=shown.append), relay)

    latest = play(rig, player, ["add"])
    relay.follow(RunState(latest.seq, 0, 0, latest.player, live=True, spectators={}))
    rig.run(1)
    seqs = [message["seq"] for message in map(decode, shown) if message["t"] == "patch"]
    assert seqs == list(range(found.seq + 1, player.mirror.seq + 1))
