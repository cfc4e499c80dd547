"""The files whose change restarts a server under `--dev`. No game is imported to find them."""

import importlib
import os
import site
import sys
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path

from watchfiles import Change, DefaultFilter

from tickhold_server.config.settings import Settings, expanded
from tickhold_server.games.registry import game_entry_points

_is_no_scratch_file = DefaultFilter()


class WatchedFiles:
    def __init__(self, settings: Settings) -> None:
        self._data = settings.data_directory.resolve()
        self._import_path = {Path(each).resolve() for each in sys.path}
        # Files and whole folders. None is ever dropped, since one that is gone may come back.
        self._roots = {expanded(settings.maps).resolve()} if settings.maps else set()
        # An editable install lists no files, so any module beside a game's may be a part of it.
        self._module_folders: set[Path] = set()

    def find_folders(self) -> set[Path]:
        """The folders to watch now, each without those under it, as site-packages must be."""
        for folder in site.getsitepackages():
            # An editable install adds to the import path, which Python does only as it starts.
            site.addsitedir(folder)
        importlib.invalidate_caches()
        for point in game_entry_points():
            self._add(point)
        folders = set(self._import_path)
        for root in self._roots:
            # A file that is saved by renaming, or is yet to be made, shows only in its folder.
            folders.add(next((each for each in root.parents if each.is_dir()), root))
            for folder, names, _ in os.walk(root):
                folders.add(Path(folder))
                names[:] = [name for name in names if self._is_in(root, Path(folder, name))]
        return {each for each in folders if os.access(each, os.R_OK)}

    def _add(self, point: EntryPoint) -> None:
        """Add the game's top package or module, and the others that were installed with it."""
        installed = (point.dist and point.dist.files) or []
        names = {file.parts[0].removesuffix(".py") for file in installed if file.suffix == ".py"}
        # `find_spec` would import the packages above a dotted name.
        for name in names | {point.value.partition(":")[0].partition(".")[0].strip()}:
            spec = find_spec(name) if name.isidentifier() else None
            if spec and spec.submodule_search_locations:
                self._roots |= {Path(each).resolve() for each in spec.submodule_search_locations}
            elif spec and spec.origin:
                self._roots.add(module := Path(spec.origin).resolve())
                if name not in names:
                    self._module_folders.add(module.parent)

    def matters(self, change: Change, path: Path) -> bool:
        if path.suffix == ".dist-info" and path.parent in self._import_path:
            return True
        if path.suffix == ".py" and path.parent in self._module_folders:
            return self._is_in(path.parent, path)
        # Some systems say that a folder has changed whenever a file in it has.
        if change is Change.modified and path.is_dir():
            return False
        return any(root.is_relative_to(path) or self._is_in(root, path) for root in self._roots)

    def _is_in(self, root: Path, path: Path) -> bool:
        if not path.is_relative_to(root) or path.name.startswith((".", "#")):
            return False
        if self._data.is_relative_to(root) and path.is_relative_to(self._data):
            return path.suffix == ".py"
        # Given the whole path, the filter would refuse all that is installed in `.venv`.
        return _is_no_scratch_file(Change.modified, str(path.relative_to(root)))
