from msgspec.structs import replace

from tests.support.rooms import gather

HOSTILE = "\0\x1b[2J<b>'; DROP TABLE chat; --\u202e\n"


def test_all_who_hear_get_each_line_as_it_was_said(people):
    ada, bob, cy = people(3)
    code = gather([ada, bob], "tally", "race")
    ada.ok("say", text=HOSTILE)
    line = ada.pushes[-1]
    assert line == {"t": "chat", "room": code, "player": "ada", "text": HOSTILE, "at": line["at"]}
    assert bob.until("chat") == line
    assert [{"t": "chat"} | each for each in cy.ok("join", room=code)["chat"]] == [line]
    assert "chat" not in [push["t"] for push in cy.pushes + cy.arrived()]


def test_a_line_is_1_to_300_characters_and_five_fit_in_ten_seconds(rig, people):
    [ada] = people(1)
    gather([ada], "tally", "race")
    assert ada.refused("say", text="") == ada.refused("say", text="a" * 301) == "bad_request"
    for _ in range(5):
        ada.ok("say", text="語" * 300)
    assert ada.ask("say", text="a")["retry_after"] == 10
    rig.wait(10)
    ada.ok("say", text="a")


def test_only_the_latest_lines_are_stored(rig, people):
    rig.restart(chat_lines=60)
    ada, bob = people(2)
    code = gather([ada], "tally", "race")
    for number in range(70):
        ada.ok("say", text=str(number))
        rig.clock.advance(2)
    assert rig.database.rows("SELECT COUNT(*) FROM chat") == [(60,)]
    lines = bob.ok("join", room=code)["chat"]
    assert [line["text"] for line in lines] == [str(number) for number in range(20, 70)]


def test_an_operator_can_turn_it_off(rig, people):
    [ada] = people(1)
    code = gather([ada], "tally", "race")
    ada.ok("say", text="From before")
    rig.server.settings = replace(rig.server.settings, chat=False)
    assert ada.ok("hello", protocol=1)["chat"] is False
    assert ada.refused("say", text="a") == "illegal_action"
    assert ada.ok("join", room=code)["chat"] == []
