"""Nodes as squishjs spells them, and its recorded output."""

import json
from pathlib import Path

from engine.scene import NodeClass, Shadow, SubType, WireAsset, WireNode, WireText

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text())
SIDES = ("cropLeft", "cropTop", "cropRight", "cropBottom")


def from_arguments(given):
    """From a constructor's arguments, less those that its class drops."""
    kind = given["type"].upper()
    fields = {**given, "text": given.get("textInfo"), "asset": given.get("assetInfo")}
    fields["subType"] = SubType[given.get("shapeType", kind)]
    fields["handleClick"] = None if kind == "TEXT" else given.get("onClick")
    return from_decoded(fields)


def from_decoded(fields):
    classes = {SubType.ASSET: NodeClass.ASSET, SubType.TEXT: NodeClass.TEXT}
    node = WireNode(
        classes.get(fields["subType"], NodeClass.SHAPE),
        fields["subType"],
        fields["id"],
        tuple(fields.get("playerIds", ())),
        handle_click=fields.get("handleClick"),
        border=fields.get("border"),
        input=fields.get("input", {}).get("type"),
        **{name: tuple(fields[name]) for name in ("color", "fill") if name in fields},
    )
    if (numbers := fields.get("coordinates2d")) is not None:
        nested = numbers and isinstance(numbers[0], list)
        node.coordinates = tuple([n for vertex in numbers for n in vertex] if nested else numbers)
    if shadow := fields.get("effects", {}).get("shadow"):
        node.shadow = Shadow(tuple(shadow["color"]), shadow.get("blur", 0))
    if text := fields.get("text"):
        node.text = WireText(**text | {"color": tuple(text["color"])})
    for key, asset in (fields.get("asset") or {}).items():
        box = *asset["pos"].values(), *asset["size"].values()
        crop = tuple(asset.get(side, 0) for side in SIDES)
        node.asset = WireAsset(key, *box, asset.get("startTime", 0), crop)
    return node


def scale_of(case):
    return (case["scale"]["x"], case["scale"]["y"]) if case.get("scale") else None
