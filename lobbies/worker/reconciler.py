"""How far one lobby has caught up with the site's bans, sign-outs, profiles and switches.

None of this is saved, so a lobby that has just been adopted is checked from the beginning.
"""

from accounts.moderation.reconciliation import Attendance
from engine.lobby import Lobby, commands


class Reconciler:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self.site: object = None  # the presets, switches and games that it was last told of
        self.revision = 0  # everything up to it has been applied
        self._target = 0  # what that becomes when the check under way is finished
        self._has_resumed = False  # since the last check began, and perhaps from another address
        self._is_checking = True  # still set if the last check failed

    def is_behind(self, revision: int) -> bool:
        return self.revision != revision or self._has_resumed or self._is_checking

    def begin(self, revision: int) -> Attendance:
        self._target, self._has_resumed, self._is_checking = revision, False, True
        return Attendance(self.revision, self._lobby.people(), self._lobby.identities())

    def finish(self) -> None:
        self.revision, self._is_checking = self._target, False

    def note(self, command: commands.Command) -> None:
        """Someone can be admitted before a change, and reach the lobby after it was applied."""
        if isinstance(command, commands.Join | commands.Sit):
            self.revision = min(self.revision, command.person.revision)
            self._target = min(self._target, command.person.revision)
        self._has_resumed |= isinstance(command, commands.Resume)

    def must_wait(self, command: commands.Command) -> bool:
        """Whether a join is ahead of a change that may decide which seat is theirs, as a merge."""
        if not isinstance(command, commands.Join) or command.person.revision <= self.revision:
            return False
        joiner = command.person
        return any(
            each.identity == joiner.identity or each.browser == joiner.browser
            for each, _ in self._lobby.people().values()
        )
