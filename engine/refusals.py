"""Every way to say no: a reason for programs, and a message for people."""

from engine.phrases import Phrase, as_phrase, translatable

MESSAGES = {
    "ALREADY_COLLECTED": translatable("Someone else got that orb first."),
    "BAD_MESSAGE": translatable("The server did not understand that message."),
    "BANNED": translatable("You are banned from this server."),
    "BLOCKED_WORD": translatable("That has a word that is not allowed here, so it was not sent."),
    "CHAT_HELD": translatable("The game has paused chat for now."),
    "CHAT_OFF": translatable("Chat is off in this lobby."),
    "COLLECTIBLE_NOT_FOUND": translatable("There is no such orb."),
    "DISPLACED": translatable("You are now playing in another tab or window."),
    "GAME_NOT_ACTIVE": translatable("That lobby has closed."),
    "IDLE": translatable("You were idle for a while, so your seat was freed."),
    "INVALID_NAME": translatable("That name cannot be used."),
    "KICKED": translatable("You were removed from this lobby."),
    "LOBBY_FULL": translatable("That lobby is full."),
    "LOBBY_LOCKED": translatable("The host has locked that lobby."),
    "LOBBY_NOT_FOUND": translatable("No lobby has that code. Check it and try again."),
    "NOTHING_TO_REPORT": translatable("That is no longer here, so it cannot be reported."),
    "NOT_ENOUGH_PLAYERS": translatable("This game needs more players."),
    "NOT_HOST": translatable("Only the host can do that."),
    "PLAYER_GONE": translatable("Your seat is no longer held. Join again to play."),
    "PLAYER_NOT_FOUND": translatable("That player is not in this lobby."),
    "RATE_LIMITED": translatable("That was too much at once. Wait a moment and try again."),
    "SERVER_FULL": translatable(
        "The server has no room for another game right now. Try again soon."
    ),
    "SIGNED_OUT": translatable("You signed out, so your seat was freed."),
    "SILENCED": translatable("The host has muted you."),
    "SWITCHED_OFF": translatable("The admin has switched that off for now."),
    "TOO_FAR": translatable("That orb is out of reach."),
    "TRY_AGAIN": translatable("The server did not answer in time. Try again in a moment."),
    "UNKNOWN_TOKEN": translatable("That seat is not known here. Join again to play."),
    "USERNAME_TAKEN": translatable("Someone in that lobby already has this name. Pick another."),
}
CANNOT_OPEN = translatable("That game has an error, and cannot start. Try another.")
MAINTENANCE = translatable("No new matches can start during maintenance.")
NO_GUEST_PLAY = translatable("Guest play is switched off. Sign in to play.")


class Refusal(Exception):
    """A request that was understood and declined. Whatever raises it has changed nothing."""

    def __init__(self, reason: str, message: str | Phrase = "") -> None:
        self.reason = reason
        self.phrase = as_phrase(message or MESSAGES[reason])
        self.message = str(self.phrase)  # in English
        super().__init__(reason, self.message)
