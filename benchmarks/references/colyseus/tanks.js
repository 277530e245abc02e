// The rules of engine/scene/games/tanks.py, whose map and numbers a room is created with.
// Inputs are acknowledged for prediction, and hits are rewound, by Colyseus's own means.
// A client would make sounds and particles from changes to the state, so no message is sent.
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Tiles } from "./tiles.js";

const [RATE, BOT_PERIOD] = [30, 6];
const [SPEED, RADIUS, SHELL_RADIUS, PICKUP_RADIUS, REACH] = [26, 4, 1.5, 3, 70];
const place = () => ({ x: t.float32(), y: t.float32() });

const Input = schema({ x: t.int8(), y: t.int8(), aim: t.float32(), fire: t.boolean() }, "Input");
const Tank = schema(
  {
    ...place(),
    hull: t.float32(),
    turret: t.float32(),
    name: t.string(),
    team: t.uint8(),
    health: t.uint8(),
    shield: t.boolean(),
    score: t.uint16(),
  },
  "Tank",
);
const Shell = schema({ ...place(), angle: t.float32(), team: t.uint8() }, "Shell");
const Pickup = schema({ ...place(), heals: t.boolean(), shown: t.boolean() }, "Pickup");
const State = schema(
  { tanks: t.map(Tank), shells: t.map(Shell), pickups: t.array(Pickup), totals: t.array("uint16") },
  "TanksState",
);

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const spread = (most) => (2 * Math.random() - 1) * most;

export class Tanks extends Room {
  inputs = this.defineInput(Input);
  state = new State();
  seats = new Map(); // what only the server knows of each tank
  flights = new Map();
  ticks = 0;
  fired = 0;

  onCreate(rules) {
    [this.rules, this.maxClients, this.patchRate] = [rules, rules.players, null];
    this.tiles = new Tiles(rules.MAP);
    this.bases = this.tiles.find("S").sort((a, b) => a.x - b.x);
    this.state.totals.push(0, 0);
    for (const kind of "hb")
      for (const at of this.tiles.find(kind))
        this.state.pickups.push(new Pickup({ ...at, heals: kind === "h", shown: true }));
    for (let bot = 0; bot < rules.bots; bot++) this.seat(`bot${bot}`, bot);
    this.rewind = this.allowRewindState({ maxRewindMs: 400 });
    this.rewind.attachAll(this.state.tanks, { fields: ["x", "y"] });
    this.setTimestep(() => this.step(), 1000 / RATE);
  }

  onJoin(client) {
    this.seat(client.sessionId, null);
  }

  onLeave(client) {
    this.state.tanks.delete(client.sessionId);
    this.seats.delete(client.sessionId);
  }

  after(seconds, then) {
    this.clock.setTimeout(then, seconds * 1000);
  }

  seat(id, bot) {
    const tank = new Tank({ name: id, team: this.seats.size % 2, hull: 0, turret: 0, score: 0 });
    const seat = { id, bot, tank, dx: 0, dy: 0, aim: 0, fire: false, lag: 0, reloading: 0 };
    this.seats.set(id, seat);
    this.state.tanks.set(id, tank);
    this.spawn(seat);
  }

  spawn(seat) {
    const [{ tank }, half] = [seat, this.bases.length / 2];
    const { x, y } = this.bases[tank.team * half + Math.floor(Math.random() * half)];
    tank.assign({ x, y, health: this.rules.HEALTH, shield: true });
    seat.reload = this.rules.RELOAD;
    this.after(this.rules.SHIELD_SECONDS, () => (tank.shield = false));
  }

  step() {
    this.ticks++;
    for (const seat of this.seats.values()) {
      if (seat.bot === null) this.listen(seat);
      else if (seat.tank.health && (this.ticks + seat.bot) % BOT_PERIOD === 0) this.think(seat);
      if (seat.tank.health) this.drive(seat);
    }
    for (const flight of this.flights.values()) this.fly(flight);
    this.broadcastPatch();
  }

  listen(seat) {
    for (const { x, y, aim, fire } of this.inputs.get(seat.id)) {
      const length = Math.max(Math.hypot(x, y), 127);
      [seat.dx, seat.dy, seat.aim, seat.fire] = [x / length, y / length, aim, fire];
      seat.lag = this.clock.elapsedTime - this.rewind.lastSeenBy(seat.id).time;
    }
  }

  think(seat) {
    const { tank } = seat;
    let [prey, nearest] = [null, Infinity];
    for (const { tank: other } of this.seats.values())
      if (other.health && other.team !== tank.team && distance(tank, other) < nearest)
        [prey, nearest] = [other, distance(tank, other)];
    seat.fire = nearest < this.rules.SIGHT && this.tiles.canSee(tank, prey);
    if (seat.fire) {
      seat.aim = Math.atan2(prey.y - tank.y, prey.x - tank.x) + spread(0.24);
      if (Math.random() < 0.3) [seat.dx, seat.dy] = [spread(0.7), spread(0.7)];
    } else if (prey) {
      const way = this.tiles.wayTo(tank, prey);
      [seat.dx, seat.dy] = [Math.cos(way), Math.sin(way)];
    }
  }

  drive(seat) {
    const { tank, dx, dy } = seat;
    if (dx || dy) {
      this.tiles.slide(tank, (dx * SPEED) / RATE, (dy * SPEED) / RATE, RADIUS);
      tank.hull = Math.atan2(dy, dx);
    }
    tank.turret = seat.aim;
    seat.reloading -= 1 / RATE;
    if (seat.fire && seat.reloading <= 0) this.fire(seat);
    for (const pickup of this.state.pickups)
      if (pickup.shown && distance(tank, pickup) < RADIUS + PICKUP_RADIUS)
        this.pickUp(seat, pickup);
  }

  fire(seat) {
    const [{ x, y, team }, angle, id] = [seat.tank, seat.aim, String(this.fired++ % 10_000)];
    const [shell, stride] = [new Shell({ x, y, angle, team }), this.rules.SHELL_SPEED / RATE];
    const [dx, dy] = [Math.cos(angle) * stride, Math.sin(angle) * stride];
    this.state.shells.set(id, shell);
    this.flights.set(id, { id, shell, seat, dx, dy, lag: seat.lag, ticks: REACH / stride });
    seat.reloading = seat.reload;
  }

  fly(flight) {
    const { id, shell } = flight;
    const [x, y] = [(shell.x += flight.dx), (shell.y += flight.dy)];
    const seen = this.rewind.at(this.clock.elapsedTime - flight.lag);
    let over = --flight.ticks <= 0 || this.tiles.stopsShell(x, y);
    for (const target of this.seats.values()) {
      const { tank } = target;
      // The rewind is looked up only for tanks that can have been near.
      if (over || !tank.health || tank.team === shell.team || Math.abs(tank.x - x) > 16) continue;
      over =
        Math.hypot(seen.value(tank, "x") - x, seen.value(tank, "y") - y) < RADIUS + SHELL_RADIUS;
      if (over && !tank.shield) this.strike(flight.seat.tank, target);
    }
    if (over) {
      this.state.shells.delete(id);
      this.flights.delete(id);
    }
  }

  strike(shooter, target) {
    if (--target.tank.health) return;
    shooter.score++;
    this.state.totals[shooter.team]++;
    this.after(this.rules.RESPAWN_SECONDS, () => this.spawn(target));
  }

  pickUp(seat, pickup) {
    const { HEALTH, RELOAD, BOLT_SECONDS, PICKUP_SECONDS } = this.rules;
    if (pickup.heals) seat.tank.health = HEALTH;
    else {
      seat.reload = RELOAD / 2;
      this.after(BOLT_SECONDS, () => (seat.reload = RELOAD));
    }
    pickup.shown = false;
    this.after(PICKUP_SECONDS, () => (pickup.shown = true));
  }
}
