"""Scene games: a multiplayer game in one Python file. All that an author needs is named here."""

from engine.leaderboards import Leaderboard
from engine.scene import colors
from engine.scene.assets import AssetId, bundle
from engine.scene.camera import Camera
from engine.scene.colors import random_color, rgba
from engine.scene.content.tables import Table
from engine.scene.content.words import WordList
from engine.scene.cropping import viewport
from engine.scene.drawing import Asset, Shape, Text
from engine.scene.driver import Driver
from engine.scene.game import SceneGame, ViewableGame
from engine.scene.geometry import Box, Hit, rectangle, straight_path, triangle
from engine.scene.grids import Grid, maze, terrain
from engine.scene.guesses import graphemes, is_close, is_right
from engine.scene.guns import Gun
from engine.scene.layout.canvas import Canvas
from engine.scene.layout.charts import Bars, Scoreboard
from engine.scene.layout.containers import Column, Feed, GridLayout, Row
from engine.scene.layout.controls import Button, Field
from engine.scene.layout.countdown import Countdown
from engine.scene.layout.files import FileButton, Photo, Upload
from engine.scene.layout.texts import Label, Picture, Title
from engine.scene.motion.overlaps import collisions
from engine.scene.nodes import Layer, Node
from engine.scene.phrases import phrase, plural
from engine.scene.players import Player
from engine.scene.roles import Host, Screen
from engine.scene.runtime.bots import Bot
from engine.scene.runtime.simulation import NotRepeatable
from engine.scene.sprites import Group, Sprite
from engine.scene.squish.decoding import unsquish, unsquish_scene
from engine.scene.squish.encoding import squish
from engine.scene.squish.wire import (
    Color,
    NodeClass,
    Shadow,
    SquishError,
    SubType,
    WireAsset,
    WireNode,
    WireText,
)
from engine.scene.teams import Team
from engine.scene.tiles import TileMap
from engine.scene.timers import Timer
from engine.scene.word_lists import DRAWING_WORDS
from engine.settings import Settings, about

__all__ = [
    "DRAWING_WORDS",
    "Asset",
    "AssetId",
    "Bars",
    "Bot",
    "Box",
    "Button",
    "Camera",
    "Canvas",
    "Color",
    "Column",
    "Countdown",
    "Driver",
    "Feed",
    "Field",
    "FileButton",
    "Grid",
    "GridLayout",
    "Group",
    "Gun",
    "Hit",
    "Host",
    "Label",
    "Layer",
    "Leaderboard",
    "Node",
    "NodeClass",
    "NotRepeatable",
    "Photo",
    "Picture",
    "Player",
    "Row",
    "SceneGame",
    "Scoreboard",
    "Screen",
    "Settings",
    "Shadow",
    "Shape",
    "Sprite",
    "SquishError",
    "SubType",
    "Table",
    "Team",
    "Text",
    "TileMap",
    "Timer",
    "Title",
    "Upload",
    "ViewableGame",
    "WireAsset",
    "WireNode",
    "WireText",
    "WordList",
    "about",
    "bundle",
    "collisions",
    "colors",
    "graphemes",
    "is_close",
    "is_right",
    "maze",
    "phrase",
    "plural",
    "random_color",
    "rectangle",
    "rgba",
    "squish",
    "straight_path",
    "terrain",
    "triangle",
    "unsquish",
    "unsquish_scene",
    "viewport",
]  # fmt: skip
