from tickhold_server.store import matches


def test_what_a_periodic_task_asks_of_a_closed_store_is_left_alone(rig):
    store, outcomes = rig.services.store, []
    store.read(matches.due, 0).addBoth(outcomes.append)
    store.close().addBoth(outcomes.append)
    store.read(matches.due, 0).addBoth(outcomes.append)
    rig.settle()
    assert outcomes == [[], None]
