"""Three servers behind the HAProxy of deploy/, with bots playing while things break.

`pytest -s` prints how long the worst-hit player waited.
"""

import signal
import ssl
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import trustme
from websockets.sync.client import connect as open_websocket

from tests.operations.players import Player
from tests.support.cluster import PROXY_ADDRESS, Haproxy, fetch, servers_on
from tests.support.postgres import PASSWORD, query
from tests.support.waiting import eventually
from tests.support.wire import Wire
from tickhold_client import connect
from tickhold_server.store import tails

SETTINGS = {
    "TICKHOLD_TRUSTED_PROXIES": PROXY_ADDRESS,
    "TICKHOLD_LIMITS_REGISTRATIONS_PER_HOUR": "1000",
}


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory):
    url = postgres.new_database()
    with (
        servers_on(url, tmp_path_factory.mktemp("cluster"), 3, **SETTINGS) as servers,
        Haproxy(servers) as proxy,
    ):
        yield SimpleNamespace(url=url, servers=servers, proxy=proxy)
    assert not any(PASSWORD in server.log() for server in servers)


def all_ready(cluster):
    for server in cluster.servers:
        eventually(lambda server=server: fetch(f"{server.http_url}/healthz")[0] == 200)
    eventually(cluster.proxy.sees_all_up)


@pytest.fixture
def players(cluster, request):
    """Afterwards, the store must hold exactly the actions that were acknowledged."""
    all_ready(cluster)
    with ExitStack() as stack:
        players = []
        for game in ["tally"] * 3 + ["loop"] * 3:
            players.append(Player(cluster.proxy.address, game))
            stack.enter_context(players[-1].client)
        play_on(players)
        yield players
        play_on(players)
        for player in players:
            player.finish()
            assert stored(cluster, "acts", player.run_id) == player.acknowledged
            if player.game == "tally":
                assert player.client.view["stats"]["total"] == player.acknowledged
    waited = max(player.longest_wait() for player in players)
    print(f"\n{request.node.name}: the longest wait was {waited:.1f} s")


def play_on(players):
    for player in players:
        player.plays_on()


def stored(cluster, column, run):
    sql = f"SELECT {tails.CURRENT.get(column, column)} FROM runs r {tails.JOIN_LAST} WHERE id = %s"
    return query(cluster.url, sql, run)[0][0]


def server_of(cluster, run):
    owner = stored(cluster, "owner", run)
    return next(server for server in cluster.servers if owner in server.log())


def test_a_killed_servers_players_go_on_elsewhere(cluster, players):
    run = players[0].run_id
    victim = server_of(cluster, run)
    survivor = next(server for server in cluster.servers if server is not victim)
    with Wire(survivor) as spectator:
        spectator.ok("watch", run=run)
        victim.kill()
        play_on(players)
        assert server_of(cluster, run) is not victim
        total = players[0].acknowledged
        while spectator.view["stats"]["total"] < total:
            assert spectator.receive()["t"] != "detached"
    victim.start()


def test_a_frozen_server_writes_nothing_when_it_thaws(cluster, players):
    victim = server_of(cluster, players[0].run_id)
    other = next(server for server in cluster.servers if server is not victim)
    # This player's connection goes round HAProxy, so it outlives the freeze.
    with Wire(victim).register() as stranded, Wire(other).login(stranded.token) as successor:
        run = stranded.ok("new", game="tally")["run"]
        stranded.act("add", amount=5)
        victim.process.send_signal(signal.SIGSTOP)
        try:
            stranded.send("act", action={"do": "add", "amount": 1000})
            play_on(players)
            assert server_of(cluster, players[0].run_id) is not victim
            successor.ok("resume", run=run)
            successor.act("add", amount=2)
            before = everything_about(cluster, run)
        finally:
            victim.process.send_signal(signal.SIGCONT)
        assert stranded.reply()["t"] == "error"
        eventually(lambda: stranded.ok("ping") and stranded.pushes[-1]["t"] == "detached")
        assert stranded.pushes[-1]["reason"] == "taken_over"
        eventually(lambda: "tickhold_worlds 0.0" in fetch(f"{victim.http_url}/metrics")[1])
        assert everything_about(cluster, run) == before
        assert successor.view["stats"]["total"] == 7


def everything_about(cluster, run):
    keys = {"runs": "id", "saves": "run", "tails": "run", "chunks": "run"}
    return [
        query(cluster.url, f"SELECT * FROM {table} t WHERE {key} = %s ORDER BY t", run)
        for table, key in keys.items()
    ]


def test_servers_restart_one_by_one_under_players_and_a_spectator(cluster, players):
    with connect(cluster.proxy.address, reconnect=True) as spectator:
        spectator.watch(players[0].run_id)
        for server in cluster.servers:
            assert server.stop() == 0
            play_on(players)
            server.start()
            all_ready(cluster)
        total = players[0].acknowledged
        spectator.wait_until(lambda: spectator.view["stats"]["total"] > total, 60)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["stopped", "crashed"])
def test_the_servers_outlive_a_restart_of_postgresql(cluster, players, postgres, how):
    postgres.stop(how)
    try:
        for server in cluster.servers:
            assert fetch(f"{server.http_url}/healthz") == (503, "not ready\n")
    finally:
        postgres.start()
    play_on(players)
    assert [server.process.poll() for server in cluster.servers] == [None] * 3
    with Wire(cluster.servers[0]) as onlooker:
        runs = {player.run_id for player in players}
        eventually(lambda: runs <= {row["run"] for row in onlooker.ok("live")["runs"]})


def test_haproxy_ends_tls_and_passes_on_the_players_address(cluster, tmp_path):
    all_ready(cluster)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "tls.pem")
    context = ssl.create_default_context(cafile=tmp_path / "ca.pem")
    with Haproxy(cluster.servers, TLS_PEM=str(tmp_path / "tls.pem")) as proxy:
        with connect(f"tls://{proxy.address}", ca_file=tmp_path / "ca.pem") as client:
            client.register("through-tls")
        web = f"127.0.0.1:{proxy.http_port}"
        assert fetch(f"https://{web}/", context)[0] == 200
        options = {"subprotocols": ["tickhold.1.json"], "origin": f"https://{web}", "proxy": None}
        with open_websocket(f"wss://{web}/ws", ssl=context, **options) as websocket:
            websocket.send('{"t": "hello", "id": 1, "protocol": 1}')
            assert '"t":"ok"' in websocket.recv(60)
    logs = "".join(server.log() for server in cluster.servers)
    assert '"player": "through-tls", "peer": "127.0.0.1"' in logs


def test_a_full_server_turns_away_new_players_and_keeps_the_others(postgres, tmp_path):
    settings = SETTINGS | {"TICKHOLD_LIMITS_CONNECTIONS": "1"}
    with (
        servers_on(postgres.new_database(), tmp_path, 1, **settings) as [server],
        Haproxy([server] * 3) as proxy,
        eventually(lambda: admitted(proxy)) as player,
    ):
        # As HAProxy asks. At two failures it would close the server's connections.
        assert fetch(f"http://{proxy.host}:{proxy.http_port}/healthz") == (200, "ok\n")
        with Wire(proxy, hello=False) as newcomer:
            assert newcomer.until("bye")["code"] == "full"
        player.ok("ping")


def admitted(proxy):
    """A connection, unless a health check had the place at that moment."""
    wire = Wire(proxy, hello=False)
    wire.send("hello", protocol=1)
    return wire if wire.until("ok", "bye")["t"] == "ok" else wire.close()
