"""The rules, as `check-game` names them."""

from enum import StrEnum


class Rule(StrEnum):
    HOST_CHECKS = "A game must return what the contract says, and raise nothing but its refusals."
    STARTS = "Each mode must start, and the game's own maps must load without warnings."
    REPEATS = (
        "The same seed and calls must give the same run in any process. Use no clock, `random`"
        " or `hash`, and never iterate over a set of strings."
    )
    RESTORES = (
        "A restored run must go on as the original does. Put all state in the snapshot, and roll"
        " only `Dice` that are in it."
    )
    VIEWS_STAY = "A view must not change after it is returned. Give it copies of what changes."
    READING = "Reading a run must not change it."
    DRAWABLE = "A client must be able to show views, events and offers."
    OFFERS = "An action that is offered must be accepted."
    REFUSALS = "A refused action must change nothing."
    NEVER_STUCK = "A run that goes on must offer an action, or let a tick pass."
    UNDO = "An undo must bring back what was shown before the action."
    RESULTS_STAY = "A seat's result must stay as it is."
    DRAWS = "A result cannot be both a win and a draw."
    GIVING_UP = "To abandon or resign must lose."
    TIME_OUTS = "A time-out must move the run on."
    LAST_TO_LEAVE = "The last seat to leave must not decide the run."
