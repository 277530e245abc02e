"""Completes a socket's forms from the database: who is asking, and for which lobby and game."""

from collections.abc import Awaitable, Callable
from functools import partial

from accounts.apps import site_catalog
from accounts.identity.admission import admit, note_accepted
from accounts.identity.visitors import Guest, new_guest
from accounts.results import saved
from engine.content import BadContent, Brought
from engine.lobby import MatchConfig, Membership, Person, commands
from engine.lobby.matchmaking import clean_code
from engine.phrases import phrase
from engine.refusals import CANNOT_OPEN, Refusal
from lobbies import directory, presets, switches
from lobbies.content import sets
from lobbies.gateway import limits, protocol, tokens
from lobbies.gateway.handshake import Handshake
from lobbies.gateway.services import Gateway
from lobbies.models import Lobby

# Asks a lobby, by its id, to let a token in.
Enter = Callable[[int, str, commands.Command], Awaitable[Membership]]


class Joining:
    def __init__(self, gateway: Gateway, handshake: Handshake, key: limits.RateLimitKey) -> None:
        self._gateway = gateway
        self._handshake = handshake
        self._key = key
        self._guest = new_guest()  # who this socket is if it has no session

    async def join(self, form: protocol.Entering, enter: Enter) -> None:
        async def join(command: commands.Join, lobby: int) -> Membership:
            membership = await enter(lobby, tokens.mint(lobby), command)
            self.note_accepted(command.person, membership)
            return membership

        gateway, address = self._gateway, self._handshake.address
        match form:
            case protocol.Resume(token):
                await enter(tokens.lobby_of(token), token, commands.Resume(address=address))
            case protocol.Join(name, None, mode, preset):
                attempt = partial(join, commands.Join(await self._person(name)))
                await gateway.quick_play.join(mode, preset, attempt, self._create_public)
            case protocol.Join(name, str(code)):
                lobby = await self._find(code)
                await join(commands.Join(await self._person(name), wait=form.wait), lobby.id)
            case protocol.Watch(code):
                lobby = await self._find(code)
                await join(commands.Join(await self._person(None), watching=True), lobby.id)
            case protocol.Create():
                person = await self._person(None if form.watch else form.name)
                gateway.limits.check(limits.CREATIONS, self._key)
                lobby = await gateway.open_lobby(partial(self._create_private, form))
                gateway.limits.spend(limits.CREATIONS, self._key)
                try:
                    await join(commands.Join(person, watching=form.watch, hosting=True), lobby.id)
                except Refusal as refusal:
                    if refusal.reason == "GAME_NOT_ACTIVE":  # nobody else had its code
                        raise Refusal("GAME_NOT_ACTIVE", CANNOT_OPEN) from None
                    raise

    async def command(self, form: protocol.Form, lobby: int, seat: Membership) -> commands.Command:
        """For a form that is sent from inside a lobby."""
        match form:
            case protocol.Sit(name):
                return commands.Sit(await self._person(name), form.wait)
            case protocol.Rename(name):
                return commands.Rename(await self._person(name, renaming=seat))
            case protocol.Configure():
                config = await self._gateway.query(partial(self._match_config, form, lobby))
                return commands.Configure(config)
            case protocol.Queue(games):
                configs = await self._gateway.query(partial(self._queued, games, lobby))
                return commands.Queue(configs)
            case protocol.Bring(mode, set_id):
                brought = await self._brought(mode, set_id) if set_id else None
                return commands.Bring(site_catalog().mode(mode).name, brought)
        raise NotImplementedError(form)

    def note_accepted(self, person: Person, membership: Membership) -> None:
        self._gateway.write_soon(partial(note_accepted, person, membership))

    async def _person(self, name: str | None, renaming: Membership | None = None) -> Person:
        guest = self._guest.copy()
        if renaming:  # a socket that resumed has a seat that another one took
            guest["identity"] = renaming.identity
        return await self._gateway.query(partial(self._admit, name, guest, bool(renaming)))

    async def _brought(self, mode: str, set_id: int) -> Brought:
        content, who = sets.content_of(mode), await self._person(None)
        stored = await self._gateway.query(partial(sets.stored_text, who.identity, mode, set_id))
        try:
            return Brought(set_id, (await sets.read(content, *stored)).items)
        except BadContent as error:
            why = phrase("That set no longer fits the game. {problem}", problem=error.args[0])
            raise Refusal("BAD_MESSAGE", why) from None

    async def _find(self, typed: str) -> Lobby:
        """Guessing is slowed, but a school can always reach the lobbies that it made itself."""
        lobby = await self._gateway.query(partial(directory.find, clean_code(typed)))
        if lobby is None:
            self._gateway.limits.spend(limits.WRONG_CODES, self._key)
            raise Refusal("LOBBY_NOT_FOUND")
        if not lobby.public and lobby.creator != self._key.network:
            self._gateway.limits.check(limits.WRONG_CODES, self._key)
        return lobby

    # The rest run on the database thread.

    def _admit(self, name: str | None, guest: Guest, renaming: bool) -> Person:
        address = self._handshake.address
        who = admit(self._handshake.session, address, name, guest, renaming=renaming)
        takes_seat = name is not None and not renaming
        return Person(
            who.name,
            who.identity,
            who.browser,
            address,
            who.look,
            who.account,
            who.staff,
            who.revision,
            language=who.language,
            saved=saved.load([who.identity])[who.identity] if takes_seat else {},
        )

    def _match_config(
        self, form: protocol.Create | protocol.Configure, lobby: int | None = None
    ) -> MatchConfig:
        config = presets.player_config(form.mode, form.preset, form.settings or {})
        self._check_seats(config, public=False, replacing=lobby)
        return config

    def _queued(self, games: list[protocol.Choice], lobby: int) -> list[MatchConfig]:
        configs = presets.playlist_configs(
            [(it.mode, it.preset, it.settings or {}) for it in games]
        )
        largest = max(configs, key=lambda each: each.settings(site_catalog()).max_players)
        self._check_seats(largest, public=False, replacing=lobby)
        return configs

    def _check_seats(self, config: MatchConfig, public: bool, replacing: int | None = None) -> None:
        made = directory.made_by(self._key.network, public=public, but=replacing)
        seats = config.settings(site_catalog()).max_players
        self._gateway.limits.check_seats(self._key, seats, made)

    def _create_public(self, config: MatchConfig, sequence: int) -> Lobby:
        self._check_seats(config, public=True)
        return self._create(config, public=True, sequence=sequence)

    def _create_private(self, form: protocol.Create) -> Lobby:
        switches.check_new_matches(private=True)
        return self._create(self._match_config(form), public=False)

    def _create(self, config: MatchConfig, *, public: bool, sequence: int | None = None) -> Lobby:
        creator = {"creator": self._key.network, "creator_session": self._key.session_hash}
        return directory.create_lobby(config, public=public, sequence=sequence, **creator)
