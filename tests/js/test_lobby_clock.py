"""The clock that countdowns show. A quiet lobby sends only stamps, which repeat its last step."""


def test_it_runs_through_stamps_stops_in_an_outage_and_goes_back_only_for_a_pause(run_js):
    quiet = {(0, 50): 0, (1000,): 10, (3300, 50): 33, (6600, 50): 66, (7000,): 70}
    jitter = {(7010, 118): 70, (7310,): 71}
    outage = {(60_000,): 118, (61_000, 130): 80, (62_000,): 90}
    wanted = quiet | jitter | outage
    assert run_js("lobby-clock", "readings", list(wanted)) == list(wanted.values())
