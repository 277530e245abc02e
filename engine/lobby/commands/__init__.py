"""Everything that can be asked of a lobby. A command's base class says who may send it.

A new message is one class, with its fields and its `handle`, in the module for its subject or its
sender. The socket decodes every `MemberCommand` and `HostCommand` by its name in lower case, and
the channel layer carries them all.
A handler that raises `Refusal` must have changed nothing.
"""

from engine.lobby.commands.base import *  # noqa: F403
from engine.lobby.commands.chat import *  # noqa: F403
from engine.lobby.commands.connection import *  # noqa: F403
from engine.lobby.commands.host import *  # noqa: F403
from engine.lobby.commands.member import *  # noqa: F403
from engine.lobby.commands.playlist import *  # noqa: F403
from engine.lobby.commands.reporting import *  # noqa: F403
from engine.lobby.commands.site import *  # noqa: F403
from engine.lobby.commands.teams import *  # noqa: F403
