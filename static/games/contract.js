/**
 * What the shell and a renderer promise each other. Types only: no page loads this file.
 *
 * A renderer is static/games/<renderer>/index.js, and exports `create(shell)`, which returns a
 * `Renderer`. The shell first loads every stylesheet in that folder and under it.
 * One renderer draws for players, spectators and replays. It is created again when the
 * match, its rules or the viewer's seat change, and when a replay seeks backwards.
 *
 * The shell owns the socket, the roster, the lobby panel, the countdown, the results, emotes, the
 * spectator's bar (bottom centre) and the top left 200 × 56 px. The rest of `root` is the
 * renderer's. `root` shrinks while the lobby panel is open, and keeps clear of notches through the
 * CSS variables --safe-top, --safe-right, --safe-bottom and --safe-left. It has classes that
 * say its size: see ui/size.js. Mark what is laid over the picture as `.hud` or `.card`: on a small
 * screen the shell hides the first to make room for the second.
 *
 * @typedef {object} Shell
 * @property {HTMLElement} root Empty, positioned and focusable; emptied again afterwards.
 * @property {AbortSignal} signal Aborts when the renderer is dropped. Give it to every listener.
 * @property {Rules} rules
 * @property {Lobby} lobby Always current.
 * @property {ReadonlyMap<number, Player>} players Always current.
 * @property {ReadonlyMap<number, Leaver>} leavers Those who left this match, as far as is known.
 * @property {number} id The viewer's own, seated or not; 0 in a replay.
 * @property {boolean} screen Whether this spectator is a big screen.
 * @property {boolean} hasRole Whether this spectator may `act` and `steer`: a big screen, or the host.
 * @property {number | null} me Null for a spectator, and in a replay.
 * @property {number | null} following Whom a spectator follows; null is the leader.
 * @property {boolean} replay
 * @property {Record<string, any>} persistent For what must outlive the renderer: it lasts as long
 *   as the page.
 * @property {number} speed 1 in live play. In a replay its speed, and 0 while it is paused.
 * @property {(bytes: ArrayLike<number>) => void} steer Set the steering, as often as you like.
 *   Changes are sent at most 30 times a second, so one may supersede another: count presses, or
 *   `act`. Also call it from `Controls`' `onRelease`, as a hidden tab does not draw.
 * @property {(action: object, how?: Delivery) => void} act Send one action. It is lost if the
 *   connection is, unless it is `reliable`: that one arrives once, however late, and is answered.
 * @property {() => string} token The seat's, for a request that is too large for the socket.
 * @property {(node: number) => void} report Ask whether to report a picture that a player made.
 * @property {(lines: Hints) => void} hint Show the one line that teaches the controls.
 *
 * @typedef {object} Renderer
 * @property {(frame: Frame) => void} frame Take a snapshot; the first is a keyframe, and none is
 *   missing. A hidden tab and a seeking replay get thousands with no `draw` between them, so keep
 *   whatever waits for `draw` bounded.
 * @property {(message: Message) => void} hear Take any text frame, after the shell has. `state`
 *   means that a keyframe follows.
 * @property {(moment: Moment) => void} draw Called once per display frame.
 * @property {boolean} [framed] Keep the shell's bars outside `root` instead of over it.
 * @property {boolean} [ownsKeys] Turn off the shell's shortcuts (1 to 8, M). Escape stays.
 *
 * @typedef {object} Frame
 * @property {DataView} payload The game's bytes, never empty. The renderer may keep it.
 * @property {boolean} keyframe
 * @property {number} step The lobby's step count, unwrapped.
 * @property {number} previous The last step at which the state before this frame still held.
 * @property {number} asOf It includes the player's input up to this `performance.now()`.
 * @property {number} heard When the newest steering that it includes was made.
 * @property {number} count The lobby's own number for `step`, modulo 65,536.
 *
 * @typedef {object} Moment
 * @property {number} now `performance.now()`, in milliseconds.
 * @property {number} dt Real seconds since the last draw, at most 0.25.
 * @property {number} step The fractional step at which to draw other players (see `Track`). It
 *   trails the newest frame by a delay that adapts to the network, and never passes it.
 * @property {number} clock The step for a timer to show. It runs on while a quiet lobby sends nothing.
 *
 * @typedef {{reliable: boolean, onAnswer?: (isApplied: boolean) => void}} Delivery
 * @typedef {{keys: string, touch: string, gamepad?: string}} Hints
 * @typedef {{type: string} & Record<string, any>} Message
 * @typedef {{stepRate: number, snapshotRate: number, maxPlayers: number} & Record<string, any>} Rules
 * @typedef {[x: number, y: number]} Point
 *
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {number} look Their team's, if they have one.
 * @property {number} [team]
 * @property {string} [teamName]
 * @property {boolean} [bot]
 * @property {boolean} [account]
 * @property {boolean} [away]
 * @property {boolean} [passes]
 *
 * @typedef {{id: number, name: string, bot?: boolean, kicked?: boolean}} Leaver
 * @typedef {{id: number, name: string, look: number, score: number, place: number, won?: boolean}} Team
 * @typedef {{key: string, standings: Standing[], teams?: Team[]}} Results Older replays have no `teams`.
 *
 * @typedef {object} Standing
 * @property {number} id
 * @property {string} name
 * @property {number} score
 * @property {number} place
 * @property {number} [team]
 * @property {boolean} [won]
 * @property {boolean} [left]
 * @property {boolean} [bot]
 *
 * @typedef {object} Lobby See docs/protocol.md.
 * @property {"WAITING" | "ACTIVE" | "FINISHED" | "ABANDONED"} phase
 * @property {string} mode
 * @property {string} title
 * @property {string} renderer
 * @property {string | number | null} preset
 * @property {boolean} endless
 * @property {boolean} hasReplay
 * @property {number} match
 * @property {boolean} public
 * @property {number} maxPlayers
 * @property {number} minPlayers
 * @property {number} spectators
 * @property {number | null} startsIn
 * @property {Results | null} results
 * @property {number | null} [host]
 * @property {number | null} [owner]
 * @property {boolean} [locked]
 * @property {boolean} [generatedNames]
 * @property {Record<string, boolean | number | string | null>} [settings]
 * @property {number | null} [brought]
 * @property {number | null} [downloadFor]
 * @property {{id: number, name: string}[]} [kicked]
 * @property {{id: number, name: string}[]} [watchers]
 * @property {boolean} [chat]
 * @property {number[]} [silenced]
 * @property {number[]} [screens]
 * @property {{name: string, wins: number, points: number, place: number}[]} [evening]
 * @property {Player[]} [line]
 * @property {Player[]} [passing]
 * @property {boolean} [teamsLocked]
 * @property {Playlist} [playlist]
 *
 * @typedef {object} Playlist
 * @property {Entry[]} entries
 * @property {boolean} setUp
 * @property {number} played
 * @property {{games: GameTitle[], counts: number[], endsIn: number} | null} vote
 * @property {boolean} champion
 * @property {string | null} key
 *
 * @typedef {Pick<Lobby, "preset" | "title">} GameTitle
 * @typedef {GameTitle & Pick<Lobby, "settings"> & {id: number, vote?: boolean, withdrawn?: boolean,
 *   minPlayers?: number, teams?: number}} Entry
 */

export {};
