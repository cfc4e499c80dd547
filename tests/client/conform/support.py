from pathlib import Path

from click.testing import CliRunner

from tickhold_client.cli import main

HERE = Path(__file__).parent


def conform(*arguments):
    return CliRunner().invoke(main, ["conform", *map(str, arguments)], catch_exceptions=False)
