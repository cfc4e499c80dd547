"""Going from a menu into a run, from its end screen into the next, and back."""

from rich.text import Text

from tickhold_client import TickholdError
from tickhold_client.terminal.menus import form
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.setup import Setup
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.run.controller import RunController
from tickhold_client.terminal.run.playback import Playback
from tickhold_client.terminal.styled_text import paint
from tickhold_protocol import Message

_DETACHED = {
    "taken_over": "This run is now being played somewhere else.",
    "left": "The player has left this run.",
    "deleted": "This run has been deleted.",
    "private": "The player has made this run private.",
    "failed": "The server stopped this run because of an error. It is saved as far as it got.",
}
_DETACHED_OTHERWISE = "This run is no longer open here."


async def enter(context: MenuContext, request: Message) -> bool:
    """Attach by `request`, and return once the user is back in the menus: True if it attached."""
    entered = False
    while request["t"] not in ("leave", "form"):
        try:
            run = await _attach(context, request)
        except TickholdError as error:
            await context.show_error(error)
            break
        entered = True
        async with context.ui.showing(run):
            request = await RunController(run).play()
            if request["t"] == "detached":
                request = await _after_detaching(context, request)
            elif request["t"] == "leave":
                await _leave(context)
    await _leave(context)
    if request["t"] == "form":
        await _new_run_like(context, request)
    return entered


async def new_run(context: MenuContext, setup: Setup, advice: Text | None = None) -> bool:
    """Show the form until the server accepts it or the user cancels. True if a run was played."""
    while await form.fill_in(context, setup, advice):
        if await enter(context, setup.request()):
            return True
    return False


async def _new_run_like(context: MenuContext, earlier: Message) -> None:
    """Show the form with an earlier run's game, mode, map and privacy filled in."""
    await context.load_games()
    setup = Setup(context.games[earlier["game"]])
    setup.follow(earlier)
    advice = "Any map file, options or seed of that run need choosing again."
    await new_run(context, setup, paint(advice, "bright_yellow"))


async def _attach(context: MenuContext, request: Message) -> ActiveRun:
    fields = {name: value for name, value in request.items() if name != "t"}
    if request["t"] == "new":
        # So that the player sees the world before it moves.
        fields["paused"] = True
    reply = await context.client.request(request["t"], **fields)
    if (snapshot := context.client.snapshot) is None:
        raise TickholdError(_DETACHED_OTHERWISE)
    run_id = snapshot["run"]
    if request["t"] == "new":
        context.new_requests[run_id] = request
    game = context.games.get(snapshot["game"], {})
    run = ActiveRun(context.ui, context.client, game, context.new_requests.get(run_id))
    if request["t"] == "replay":
        run.playback = Playback(context.client, run_id, reply["first"], reply["last"])
    if run.clock and (run.playing or run.playback):
        run.say("Press Space to start, or ? for help.")
    elif run.playing:
        run.log.add([paint("Press ? for the rules and keys.", "grey")])
    if warnings := reply.get("warnings"):
        run.soon(lambda: run.show("Warnings", [f"- {warning}" for warning in warnings]))
    return run


async def _after_detaching(context: MenuContext, push: Message) -> Message:
    choices = [Choice("Back to the menu", {"t": "leave"})]
    if push.get("reason") == "taken_over":
        choices.append(Choice("Play it here again", {"t": "resume", "run": push["run"]}))
    why = _DETACHED.get(push.get("reason", ""), _DETACHED_OTHERWISE)
    choice = await context.ui.choose("The run has closed", choices, intro=[why])
    request: Message = (choice or choices[0]).value
    return request


async def _leave(context: MenuContext) -> None:
    if context.client.snapshot:
        try:
            await context.client.leave()
        except TickholdError as error:
            await context.show_error(error)
