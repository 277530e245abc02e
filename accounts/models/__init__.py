from accounts.models.evenings import Evening, EveningResult
from accounts.models.hosting import ContentSet, Download
from accounts.models.moderation import Ban, BlockedWord, SignOut, Switches
from accounts.models.people import Player, User
from accounts.models.records import BoardTotal, Match, Result, SavedData, Total
from accounts.models.reports import Report

__all__ = [
    "Ban",
    "BlockedWord",
    "BoardTotal",
    "ContentSet",
    "Download",
    "Evening",
    "EveningResult",
    "Match",
    "Player",
    "Report",
    "Result",
    "SavedData",
    "SignOut",
    "Switches",
    "Total",
    "User",
]
