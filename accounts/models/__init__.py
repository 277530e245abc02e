from accounts.models.hosting import ContentSet, Download
from accounts.models.moderation import Ban, BlockedWord, SignOut, Switches
from accounts.models.people import Player, User
from accounts.models.records import Match, Result, Total

__all__ = [
    "Ban",
    "BlockedWord",
    "ContentSet",
    "Download",
    "Match",
    "Player",
    "Result",
    "SignOut",
    "Switches",
    "Total",
    "User",
]
