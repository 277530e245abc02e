"""The browser writes ink as Python does, paints it alike however it arrives, and loses none."""

import math
from random import Random

from engine.scene import ink
from lobbies.gateway.protocol import MAX_MESSAGE_BYTES

RING = [(50 + 30 * math.cos(n / 3), 50 + 40 * math.sin(n / 3)) for n in range(21)]


def scribble(seed, points):
    rng = Random(seed)
    return [(rng.uniform(0, 100), rng.uniform(0, 100)) for _ in range(points)]


def test_both_sides_have_the_same_limits_and_write_the_same_stroke(run_js):
    limits = [ink.WIDTH, ink.HEIGHT, ink.MAX_BYTES, [*ink.COLORS.values()], [*ink.WIDTHS]]
    assert run_js("ink", "constants") == limits
    points = scribble(1, 50)
    written = run_js("ink", "stroke", 10, 2, [ink._to_pixel(each) for each in points])
    assert bytes(written) == b"".join(ink.stroke(points, "red", 3))


def test_a_picture_is_the_same_whether_it_comes_point_by_point_or_whole(run_js):
    kept = [*ink.stroke(scribble(2, 12), "blue", 1), ink.fill((50, 50), "lime")]
    undone = [*ink.stroke(scribble(3, 4), "red", 4), ink.CLEAR, ink.UNDO, ink.UNDO]
    plain, busy = list(b"".join(kept)), list(b"".join([*undone, *kept, *undone]))
    drawings = [(plain, len(plain)), (plain, 1), (busy, len(busy)), (busy, 5), (plain[:-6], 9)]
    *same, unfilled = (each["hash"] for each in run_js("ink", "paint", drawings, []))
    assert len(set(same)) == 1
    assert unfilled not in same


def test_the_finest_line_holds_a_fill_and_no_pale_edge_is_left_beside_it(run_js):
    drawing = list(b"".join([*ink.stroke(RING, "black", 1), ink.fill((50, 50), "red")]))
    diagonal = [(480 + n, 360 + n) for n in range(260)]
    (painted,) = run_js("ink", "paint", [(drawing, 99)], diagonal)
    colors = painted["colors"]
    inside = colors[: colors.index([0, 0, 0])]
    assert (inside[0], colors[-1]) == ([0xE8, 0x26, 0x2C], [255, 255, 255])
    assert max(green for _, green, _ in inside) == 0x26


def test_no_ink_is_lost_doubled_or_taken_off_the_artists_screen_by_a_drop_or_a_crash(run_js):
    operations = [list(each) for each in ink.stroke(scribble(4, 700), "red", 1)]
    faults = {30: "down", 50: "", 200: "down", 1500: "", 1800: "crash", 1900: ""}
    assert len(operations) > max(faults)
    seen = run_js("ink", "drawThrough", operations, faults)
    assert seen["server"] == [byte for each in operations for byte in each]
    assert seen["replaced"] == 0
    assert len(seen["messages"]) <= (len(operations) + 300) / 6
    assert max(seen["messages"]) < MAX_MESSAGE_BYTES - 200


def test_the_servers_drawing_wins_after_a_wipe_the_end_of_a_turn_or_another_tabs_ink(run_js):
    cases = {
        ((1, 1, 2, 2), 0, True): [1, 1, 2, 2, 3, 3],
        ((), 1, True): [],
        ((1, 1, 2, 2), 0, False): [1, 1, 2, 2],
        ((1, 1, 9, 9), 0, True): [1, 1, 9, 9],
    }
    given = [([1, 1], [2, 2, 3, 3], *case) for case in cases]
    assert run_js("ink", "followEach", given) == list(cases.values())
