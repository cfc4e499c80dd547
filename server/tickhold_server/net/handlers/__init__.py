"""One function for each request.

A handler returns its reply's fields, or `Stored` if the reply must wait for the store. While an
async handler runs, the connection's later requests wait.
"""

from collections.abc import Callable
from typing import Any

from tickhold_protocol import requests
from tickhold_server.net.handlers import account, audience, library, play
from tickhold_server.net.session import Session

HANDLERS: dict[type[requests.Request], Callable[[Session, Any], Any]] = {
    requests.Hello: account.hello,
    requests.Ping: account.ping,
    requests.Register: account.register,
    requests.Login: account.login,
    requests.Password: account.password,
    requests.Games: library.games,
    requests.New: library.new,
    requests.Runs: library.own_runs,
    requests.Resume: library.resume,
    requests.Delete: library.delete,
    requests.Act: play.act,
    requests.Actions: play.actions,
    requests.Clock: play.clock,
    requests.Step: play.step,
    requests.Sync: play.sync,
    requests.Save: play.save,
    requests.Leave: play.leave,
    requests.Abandon: play.abandon,
    requests.Privacy: audience.privacy,
    requests.Live: audience.live,
    requests.Watch: audience.watch,
    requests.Replay: audience.replay,
    requests.Scores: audience.leaderboard,
}
