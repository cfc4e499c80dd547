"""The menu of a run in progress."""

from typing import TYPE_CHECKING

from tickhold_client.terminal.parts import Choice

if TYPE_CHECKING:
    from tickhold_client.terminal.run.table import RunTable


async def leave(table: "RunTable") -> None:
    table.finish({"t": "leave"})


async def open_menu(table: "RunTable") -> None:
    row = 0
    while choice := await table.choose("Menu", choices := _choices(table), start=row, stay=True):
        row = choices.index(choice)
        match choice.value:
            case ("setting", name):
                table.toggle(name)
            case "privacy":
                await table.client.privacy(table.snapshot["run"], not table.private)
                table.private = not table.private
            case "abandon":
                question = "End this run as lost? It keeps its score, but cannot be continued."
                if await table.confirm(question, "Abandon it", "Keep playing"):
                    await table.client.abandon(table.snapshot["run"])
                    return
            case "leave":
                await leave(table)
                return
            case _:
                return


def _choices(table: "RunTable") -> list[Choice]:
    def switch(label: str, on: bool, value: object, about: str) -> Choice:
        return Choice(f"[{'x' if on else ' '}] {label}", value, about)

    settings = [
        switch(label, table.setting(name), ("setting", name), "Kept for your later runs too.")
        for name, (label, _) in table.addon.settings.items()
    ]
    return [
        Choice("Back to the game", "back", "Time stands still while this menu is open."),
        Choice("Exit to main menu", "leave", "The run is saved. Continue brings it back.", key="q"),
        *settings,
        switch("Private", table.private, "privacy", "Nobody else can watch or replay this run."),
        Choice("Abandon this run", "abandon", "Ends it as lost, keeping its score."),
    ]
