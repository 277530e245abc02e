"""What can reach a game. Logs store these numbers."""

from enum import IntEnum


class InputKind(IntEnum):
    JOIN = 0
    START = 1
    LEAVE = 2
    RENAME = 3
    AWAY = 4
    STEER = 5
    POINT = 6
    PRESS = 7
    RELEASE = 8
    HOVER = 9
    CLICK = 10
    TYPE = 11
    REWIND = 13
    STANCE = 14
    SCREEN = 30
    HOST = 31
    DRAW = 35
    WIPE = 36
    SKIP = 37
    DROP = 38
    FILE = 45
    CLEAR_FILE = 46
    PUBLIC = 47
    RESHAPE = 55
    CHAT = 56
