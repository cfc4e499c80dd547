"""One function for each request.

A handler returns its reply's fields or raises `RequestError`. It need not wait for a run that it
changes to be stored, since `net.request` holds the reply back until then. A handler that asks the
store itself is async, and the connection's later requests wait while it runs.
"""

from collections.abc import Callable
from typing import Any

from tickhold_protocol import requests
from tickhold_server.net.handlers import account, games, play, runs, spectating
from tickhold_server.net.session import Session

HANDLERS: dict[type[requests.Request], Callable[[Session, Any], Any]] = {
    requests.Hello: account.hello,
    requests.Ping: account.ping,
    requests.Register: account.register,
    requests.Login: account.login,
    requests.Password: account.password,
    requests.Games: games.games,
    requests.New: runs.new,
    requests.Runs: runs.own_runs,
    requests.Resume: runs.resume,
    requests.Delete: runs.delete,
    requests.Act: play.act,
    requests.Actions: play.actions,
    requests.Clock: play.clock,
    requests.Step: play.step,
    requests.Sync: play.sync,
    requests.Save: play.save,
    requests.Leave: play.leave,
    requests.Abandon: play.abandon,
    requests.Privacy: spectating.privacy,
    requests.Live: spectating.live,
    requests.Watch: spectating.watch,
    requests.Replay: spectating.replay,
    requests.Scores: spectating.leaderboard,
}
