"""Editing a released map's file, even its words, would start new leaderboards."""

from tests.support.schemas import bundled_games
from tickhold_server.worlds.catalogue import Catalogue

MAP_HASHES = {
    "loop": {
        "meadow": "cec7f4c3",
        "millpond": "e3f8ae93",
        "switchbacks": "66c256a1",
        "barrows": "0cea787a",
        "long-night": "3816ece4",
        "old-road": "a49e6e94",
    },
    "dungeon": {
        "first-steps": "5870c729",
        "lock-and-key": "7c4c1fde",
        "heavy-lifting": "eb2eaed8",
        "through-and-out": "8d1c830e",
        "live-wire": "a57c51c2",
        "three-gates": "d74dc4ee",
        "demolition": "ebb8760f",
        "sellsword": "f8430fbe",
        "armoury": "460e35ac",
        "ghost-walk": "076462d9",
        "iron-will": "05bd9a14",
        "second-thoughts": "e6b1c759",
        "yesterday": "0a8b3d86",
        "counting-house": "adf9c74a",
        "last-door": "9e91a4ed",
        "long-arm": "fb7faec5",
        "round-trip": "93b543d5",
        "changing-guard": "8cfa0ae4",
        "wrong-key": "edcfe386",
        "same-breath": "bc9a2099",
        "contrary": "8551fd99",
        "one-too-many": "d73c44cf",
        "burning-bridges": "0374b291",
        "pay-day": "505812a2",
        "mousetrap": "2cf8619e",
        "ten-ticks": "aefc18e2",
        "other-side": "0859a133",
        "last-word": "7c7d3e83",
        "maze": "e3b0c442",
        "boulder-puzzle": "e3b0c442",
    },
    "sweeper": {
        "tower": "e3b0c442",
        "short": "e3b0c442",
    },
}


def test_every_bundled_map_is_listed_and_keeps_its_hash():
    found = {}
    for game, entry in Catalogue(bundled_games()).entries.items():
        boards = [entry.board(entry.mode(None), each, None) for each in entry.maps.values()]
        found[game] = {board.map: board.map_hash[:8] for board in boards}
    assert found == MAP_HASHES
