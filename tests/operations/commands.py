"""Running `tickhold-server` as an operator does."""

from click.testing import CliRunner

from tests.support.server import ServerProcess
from tickhold_server.commands.cli import main


def run(*arguments, **options):
    """A subcommand, in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def output(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def complaint(*arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


def refusal(*flags, command=None):
    """The one line with which a real server declines to start."""
    server = ServerProcess("unused", command=command)
    server.spawn(["--listen", "127.0.0.1:0", *map(str, flags)])
    with server.process.stdout as output:
        try:
            ended = server.process.wait(60), output.read(), server.log().count("\n")
        finally:
            server.kill()
    assert ended == (1, "", 1), server.log()
    return server.log()
