import math
import struct
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.scene import (
    Asset,
    Shadow,
    Shape,
    SquishError,
    Text,
    WireAsset,
    WireNode,
    WireText,
    bundle,
    squish,
    unsquish,
    unsquish_scene,
)
from engine.scene.runtime.frame_format import Entry, pack_entry, read_frame
from tests.engine.scene.squishjs import VECTORS, from_arguments, from_decoded, scale_of

CASES = {case["name"]: case for case in VECTORS["cases"]}
FAITHFUL = [case for case in CASES.values() if not case.get("lossy")]
RED = (255, 0, 0, 255)
LINE = WireNode(2, 5, 42, fill=RED, coordinates=(1.5, 2, 30, 40.25))


def recorded(case, field, version):
    return case.get(f"{field}14", case[field]) if version == "1.4" else case[field]


@pytest.mark.parametrize("version", ["1.3", "1.4"])
def test_every_faithful_vector_is_written_byte_for_byte(version):
    for case in FAITHFUL:
        written = squish(from_arguments(case["node"]), scale_of(case), version)
        assert written.hex() == recorded(case, "hex", version), case["name"]


@pytest.mark.parametrize("version", ["1.3", "1.4"])
def test_every_vector_is_read_as_the_library_reads_it(version):
    for case in CASES.values():
        read = unsquish(bytes.fromhex(recorded(case, "hex", version)), version)
        assert read == from_decoded(recorded(case, "decoded", version)), case["name"]


@pytest.mark.parametrize("version", ["1.3", "1.4"])
def test_a_bundle_is_written_byte_for_byte(version):
    (case,) = VECTORS["bundles"]
    assets = {a["key"]: (a["type"], bytes.fromhex(a["dataHex"])) for a in case["assets"]}
    assert bundle(assets, version).hex() == recorded(case, "hex", version)
    assert bundle({}, version) == b""


@pytest.mark.parametrize(
    "name", ["negative coordinates", "coordinates above 255", "scaled negative coordinates"]
)
def test_vertices_off_the_plane_are_held_at_its_edge_in_1_4_and_refused_in_1_3(name):
    node, scale = from_arguments(CASES[name]["node"]), scale_of(CASES[name])
    assert squish(node, scale, "1.4").hex() == CASES[name]["hex14"]
    with pytest.raises(SquishError, match=f"Node {node.id} .* 0 to 255"):
        squish(node, scale, "1.3")


@pytest.mark.parametrize(
    ("change", "limit"),
    [
        ({"coordinates": (1, 1) * 127}, "507"),
        ({"coordinates": (1, 1) * 126, "player_ids": (1,) * 250}, "765"),
        ({"coordinates": (1, math.nan)}, "0 to 255"),
        ({"sub_type": 4, "coordinates": (1, 1, 256)}, "0 to 255"),
        ({"text": WireText("a" * 155, 1, 1, RED)}, "507"),
        ({"text": WireText("\U0010ffff", 1, 1, RED)}, "F423F"),
        ({"text": WireText("a", -2.5, 1, RED)}, "0 to 255"),
        ({"text": WireText("a", 1, 1, RED, font="f" * 86)}, "0 to 255"),
        ({"asset": WireAsset("猫")}, "Latin-1"),
        ({"asset": WireAsset("song", start_time=301.25)}, "0 to 255"),
        ({"player_ids": (256,)}, "0 to 255"),
        ({"fill": (1, 2, 127.9, 4)}, "whole"),
        ({"fill": (1, 2, 3)}, "4 channels"),
        ({"border": 300}, "0 to 255"),
        ({"shadow": Shadow(RED, 2565)}, "2559"),
        ({"id": -5}, "from 0"),
    ],
)
def test_a_value_that_the_library_would_wrap_or_cut_is_refused_by_node_and_limit(change, limit):
    node = replace(LINE, **change)
    with pytest.raises(SquishError, match=f"Node {node.id} .*{limit}"):
        squish(node)


def test_a_radius_keeps_its_half():
    assert unsquish(squish(Shape.circle(50, 50, 2.5))).coordinates == (50, 50, 2.5)


def test_the_models_nodes_squish_too():
    shape = Shape.line([(1.5, 2), (30, 40.25)], fill="red")
    assert unsquish(squish(shape)) == replace(LINE, id=0)
    assert unsquish(squish(Text("é🎲", 1, 2))).text.text == "é🎲"
    assert unsquish(squish(Asset("a", crop=(1, 2, 3, 4)))).asset.crop == (1, 2, 3, 4)


def test_an_unknown_version_is_refused():
    with pytest.raises(SquishError, match=r"1\.3"):
        squish(LINE, version="1.5")


def test_every_truncation_and_any_excess_is_refused():
    data = bytes.fromhex(CASES["every shape property"]["hex"])
    for wrong in [*(data[:end] for end in range(len(data))), data + b"\0", data * 2]:
        with pytest.raises(SquishError):
            unsquish(wrong)
    assert unsquish_scene(data * 2) == [unsquish(data)] * 2


def test_an_unknown_opcode_hides_the_rest_of_its_node():
    data = squish(LINE).replace(b"\x34\x00\x0b", b"\x99\x00\x0b")
    assert unsquish(data) == replace(LINE, coordinates=None)


_ENTRY = Entry(Text("é" * 200, -5, 1).wire(), b"\1", 0, {"label": "x"})
FRAME = struct.pack("<B3f2I", 3, 1, 2, 3, 1, 7) + pack_entry(_ENTRY, "1.4")


@settings(max_examples=400)
@given(
    st.sampled_from([FRAME, *(bytes.fromhex(case["hex"]) for case in FAITHFUL)]) | st.binary(),
    st.lists(st.tuples(st.integers(0, 800), st.integers(0, 255)), max_size=4),
    st.sampled_from(["1.3", "1.4"]),
)
def test_damaged_bytes_raise_nothing_but_the_one_error(data, damage, version):
    data = bytearray(data)
    for at, value in damage if data else ():
        data[at % len(data)] = value
    for decode in unsquish, unsquish_scene, read_frame:
        with suppress(SquishError):
            assert decode(bytes(data), version) is not None
