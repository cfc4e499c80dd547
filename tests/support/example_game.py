"""The games of docs/add-a-game.md, installed into a scratch folder."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "client" / "examples"


def install(folder, *names):
    """Build and unpack the wheels of `lights`, which is the default, or `fleets`, or both.

    Returns the environment in which a process finds them.
    """
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    for name in names or ["lights"]:
        subprocess.run(build, cwd=EXAMPLES / name, check=True, capture_output=True)
        with zipfile.ZipFile(next(folder.glob(f"tickhold_{name}-*.whl"))) as wheel:
            wheel.extractall(folder / "site")
    return {"PYTHONPATH": str(folder / "site")}


def check_game(installed, *arguments):
    command = [Path(sys.executable).with_name("tickhold-server"), "check-game", *arguments]
    return subprocess.run(command, env=os.environ | installed, capture_output=True, text=True)


def register(site, game_id, target):
    """Make a process with `site` on its path find `target` as a game. Gives its `.dist-info`."""
    (info := site / f"{game_id}-1.dist-info").mkdir(parents=True)
    (info / "entry_points.txt").write_text(f"[tickhold.games]\n{game_id} = {target}\n")
    return info
