"""Add-ons, found by name: the game `chess` gets the class `Addon` of the module `chess` here."""

from importlib import import_module
from pkgutil import iter_modules

from tickhold_client.terminal.addon import GameAddon


def addon_for(game: str) -> type[GameAddon]:
    # The id comes from the server, so it is only ever compared with names that are here.
    if game in {module.name for module in iter_modules(__path__)}:
        addon: type[GameAddon] = getattr(import_module(f"{__name__}.{game}"), "Addon", GameAddon)
        return addon
    return GameAddon
