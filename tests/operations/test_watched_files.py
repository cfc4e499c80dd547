"""Which changes restart a server under `--dev`."""

import sys

import pytest
from watchfiles import Change

from tests.support.example_game import register
from tickhold_server.config.settings import Settings
from tickhold_server.process.watched_files import WatchedFiles

SITE = ".venv/site"
# Each game's entry point, and the files that its installer lists.
GAMES = {
    "single": ("single:Game", ["single.py", "single_rules.py"]),
    "package": ("package.rules.game:Game", ["package/__init__.py"]),
    "editable": ("editable:Game", ["editable.pth"]),
    "missing": ("missing:Game", []),
}
FILES = [
    *(f"{SITE}/{name}" for name in ("single.py", "single_rules.py", "other/__init__.py")),
    *(f"{SITE}/package/{name}" for name in ("__init__.py", "rules/game.py", "__pycache__/a.pyc")),
    "project/editable.py",
    "project/notes/todo.txt",
    "maps/data/tickhold.db",
]


@pytest.fixture
def files(tmp_path, monkeypatch):
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("raise SystemExit('imported')")
    for name, (target, listed) in GAMES.items():
        info = register(tmp_path / SITE, name, target)
        (info / "RECORD").write_text("".join(f"{each},,\n" for each in listed))
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / SITE), str(tmp_path / "project")])
    files = WatchedFiles(Settings(data=str(tmp_path / "maps/data"), maps=str(tmp_path / "maps")))
    files.find_folders()
    return files


def test_only_the_folders_of_games_and_maps_are_watched(files, tmp_path):
    watched = {each for each in files.find_folders() if each.is_relative_to(tmp_path)}
    expected = ["", SITE, f"{SITE}/package", f"{SITE}/package/rules", "project", "maps"]
    assert watched == {tmp_path / name for name in expected}


def test_only_the_files_of_games_and_maps_matter(files, tmp_path):
    wanted = [
        *(f"{SITE}/{name}" for name in ("single.py", "single_rules.py", "new-1.dist-info")),
        *(f"{SITE}/package/{name}" for name in ("rules/game.py", "levels.txt", "new")),
        *("project/editable.py", "project/new_helper.py", "maps", "maps/ring.json"),
    ]
    unwanted = [
        *(f"{SITE}/{name}" for name in ("other.py", "other", "__pycache__")),
        *(f"{SITE}/package/{name}" for name in ("__pycache__", ".a.py.swp", "a.py~", "#a.py#")),
        *("project/server.log", "project/.#editable.py", "maps/data", "maps/data/server.json"),
    ]
    found = [name for name in wanted + unwanted if files.matters(Change.added, tmp_path / name)]
    assert found == wanted
    assert not files.matters(Change.modified, tmp_path / SITE / "package")


def test_a_file_that_an_editor_has_moved_away_is_still_watched(files, tmp_path):
    (game := tmp_path / SITE / "single.py").unlink()
    files.find_folders()
    assert files.matters(Change.added, game)
