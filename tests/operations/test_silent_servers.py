"""A shared run when one of its two servers falls silent."""

import signal

from tests.support.postgres import query
from tests.support.rooms import view_when
from tests.support.waiting import eventually

ADD = {"do": "add", "amount": 1}


def test_the_seats_of_a_frozen_server_leave(match, servers):
    ada, bob = match()
    servers[1].process.send_signal(signal.SIGSTOP)
    try:
        ada.act(**ADD)
        view_when(ada, lambda view: view["told"][-1] == "1 leaves")
    finally:
        servers[1].process.send_signal(signal.SIGCONT)
    assert bob.until("snapshot")["view"]["totals"] == [1, 0]
    view_when(ada, lambda view: view["told"][-1] == "1 arrives")


def test_a_frozen_owner_loses_the_run_and_its_seat_follows(match, servers):
    ada, bob = match()
    ada.act("add", amount=5)
    bob.act(**ADD)
    servers[0].process.send_signal(signal.SIGSTOP)
    try:
        # The frozen server reads both when it thaws. Each stands once at most.
        ada.send("act", action={"do": "add", "amount": 100}, n=2)
        assert bob.refused("act", action=ADD, n=2) == "storage"
        assert bob.until("snapshot")["view"]["totals"] == [5, 1]
        bob.ok("act", action=ADD, n=2)
    finally:
        servers[0].process.send_signal(signal.SIGCONT)
    stood = ada.reply()["t"] == "ok"
    view_when(ada, lambda view: view["told"][-1] == "0 arrives")
    ada.ok("sync")
    assert ada.view["totals"] == [105 if stood else 5, 2]


def test_seats_come_back_when_the_notices_were_cut_off(match, url):
    ada, bob = match()
    query(url, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'")
    eventually(lambda: ada.ask("act", action=ADD, n=1).get("code") == "stale")
    eventually(lambda: bob.ask("act", action=ADD, n=1).get("code") == "stale")
    for each in (ada, bob):
        view_when(each, lambda view: view["totals"] == [1, 1])


def test_a_leave_that_the_owner_never_stored_is_not_ok(match, servers):
    _, bob = match()
    servers[0].process.send_signal(signal.SIGSTOP)
    try:
        assert bob.refused("leave") == "storage"
    finally:
        servers[0].process.send_signal(signal.SIGCONT)
