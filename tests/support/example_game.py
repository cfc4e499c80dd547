"""The game of docs/add-a-game.md, installed into a scratch folder."""

import subprocess
import sys
import zipfile
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "client" / "examples" / "lights"


def install(folder):
    """Build its wheel and unpack it. Returns the environment in which a process finds it."""
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=PACKAGE, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return {"PYTHONPATH": str(folder / "site")}
