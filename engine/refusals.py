"""Every way to say no: a reason for programs, and a message for people."""

MESSAGES = {
    "ALREADY_COLLECTED": "Someone else got that orb first.",
    "BAD_MESSAGE": "The server did not understand that message.",
    "BANNED": "You are banned from this server.",
    "BLOCKED_WORD": "That has a word that is not allowed here, so it was not sent.",
    "COLLECTIBLE_NOT_FOUND": "There is no such orb.",
    "DISPLACED": "You are now playing in another tab or window.",
    "GAME_NOT_ACTIVE": "That lobby has closed.",
    "IDLE": "You were idle for a while, so your seat was freed.",
    "INVALID_NAME": "That name cannot be used.",
    "KICKED": "You were removed from this lobby.",
    "LOBBY_FULL": "That lobby is full.",
    "LOBBY_LOCKED": "The host has locked that lobby.",
    "LOBBY_NOT_FOUND": "No lobby has that code. Check it and try again.",
    "NOT_ENOUGH_PLAYERS": "This game needs more players.",
    "NOT_HOST": "Only the host can do that.",
    "PLAYER_GONE": "Your seat is no longer held. Join again to play.",
    "PLAYER_NOT_FOUND": "That player is not in this lobby.",
    "RATE_LIMITED": "That was too much at once. Wait a moment and try again.",
    "SERVER_FULL": "The server has no room for another game right now. Try again soon.",
    "SIGNED_OUT": "You signed out, so your seat was freed.",
    "SWITCHED_OFF": "The admin has switched that off for now.",
    "TOO_FAR": "That orb is out of reach.",
    "TRY_AGAIN": "The server did not answer in time. Try again in a moment.",
    "UNKNOWN_TOKEN": "That seat is not known here. Join again to play.",
    "USERNAME_TAKEN": "Someone in that lobby already has this name. Pick another.",
}
CANNOT_OPEN = "That game has an error, and cannot start. Try another."
MAINTENANCE = "No new matches can start during maintenance."
NO_GUEST_PLAY = "Guest play is switched off. Sign in to play."


class Refusal(Exception):
    """A request that was understood and declined. Whatever raises it has changed nothing."""

    def __init__(self, reason: str, message: str = "") -> None:
        self.reason = reason
        self.message = message or MESSAGES[reason]
        super().__init__(reason, self.message)
