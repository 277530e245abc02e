// The rules of engine/scene/games/tanks.py, whose map and numbers a room is created with.
// Inputs are acknowledged for prediction, and hits are rewound, by Colyseus's own means.
// A client would make sounds and particles from changes to the state, so those need no messages.
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { TILE, Tiles } from "./tiles.js";

const [RATE, BOT_PERIOD] = [30, 8];
const [RADIUS, SHELL_RADIUS, PICKUP_RADIUS] = [4, 1.75, 3];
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
    rapid: t.boolean(),
    score: t.uint16(),
  },
  "Tank",
);
const Shell = schema({ ...place(), angle: t.float32(), team: t.uint8() }, "Shell");
const Crate = schema({ ...place(), holds: t.string() }, "Crate"); // "crate", a pickup, or nothing
const State = schema(
  { tanks: t.map(Tank), shells: t.map(Shell), crates: t.array(Crate), totals: t.array("uint16") },
  "TanksState",
);

const choice = (list) => list[Math.floor(Math.random() * list.length)];
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const spread = (most) => (2 * Math.random() - 1) * most;
const isWhole = (crate) => crate.holds === "crate";
const isPickup = (crate) => crate.holds && !isWhole(crate);

function nearest(to, things, within, counts) {
  let found = null;
  for (const each of things)
    if (counts(each) && distance(to, each) < within) [found, within] = [each, distance(to, each)];
  return found;
}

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
    this.goals = this.tiles.find("*x");
    const starts = this.tiles.find("S");
    this.starts = [0, 1].map((team) => starts.filter((_, index) => index % 2 === team));
    this.state.totals.push(0, 0);
    for (const at of this.tiles.find("x"))
      this.state.crates.push(new Crate({ ...at, holds: "crate" }));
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
    const [{ tank }, starts] = [seat, this.starts[seat.tank.team]];
    starts.push(starts.shift());
    tank.assign({ ...starts.at(-1), health: this.rules.HEALTH, shield: true, rapid: false });
    seat.goal = choice(this.goals);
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
    const [{ tank }, { tanks, crates }, { SIGHT }] = [seat, this.state, this.rules];
    let prey = nearest(tank, tanks.values(), SIGHT, (it) => it.health && it.team !== tank.team);
    if (!prey && tank.health === 1) prey = nearest(tank, crates, SIGHT, isWhole);
    seat.fire = Boolean(prey) && this.tiles.canSee(tank, prey);
    if (seat.fire) seat.aim = Math.atan2(prey.y - tank.y, prey.x - tank.x) + spread(0.36);
    if (distance(tank, seat.goal) < 1.5 * TILE) seat.goal = choice(this.goals);
    const pickup = tank.health === 1 ? nearest(tank, crates, SIGHT, isPickup) : null;
    const way = this.tiles.wayTo(tank, pickup ?? seat.goal);
    [seat.dx, seat.dy] = [Math.cos(way + spread(0.2)), Math.sin(way + spread(0.2))];
  }

  drive(seat) {
    const [{ tank, dx, dy }, stride] = [seat, this.rules.SPEED / RATE];
    if (dx || dy) {
      this.tiles.slide(tank, dx * stride, dy * stride, RADIUS);
      tank.hull = Math.atan2(dy, dx);
    }
    tank.turret = seat.aim;
    seat.reloading -= 1 / RATE;
    if (seat.fire && seat.reloading <= 0) this.fire(seat);
    const pickup = nearest(tank, this.state.crates, RADIUS + PICKUP_RADIUS, isPickup);
    if (pickup) this.pickUp(tank, pickup);
  }

  fire(seat) {
    const [{ x, y, team }, angle, id] = [seat.tank, seat.aim, String(this.fired++ % 10_000)];
    const [shell, stride] = [new Shell({ x, y, angle, team }), this.rules.SHELL_SPEED / RATE];
    const [dx, dy] = [Math.cos(angle) * stride, Math.sin(angle) * stride];
    this.state.shells.set(id, shell);
    this.flights.set(id, {
      id,
      shell,
      seat,
      dx,
      dy,
      lag: seat.lag,
      ticks: this.rules.REACH / stride,
    });
    seat.reloading = this.rules.RELOAD / (seat.tank.rapid ? 2 : 1);
  }

  fly(flight) {
    const { id, shell } = flight;
    const [x, y] = [(shell.x += flight.dx), (shell.y += flight.dy)];
    const seen = this.rewind.at(this.clock.elapsedTime - flight.lag);
    let over = --flight.ticks <= 0 || this.tiles.isAt("#x", x, y);
    if (this.tiles.isAt("x", x, y)) this.open(nearest(shell, this.state.crates, TILE, isWhole));
    for (const target of this.seats.values()) {
      const { tank } = target;
      // The rewind is looked up only for tanks that can have been near.
      if (over || !tank.health || tank.team === shell.team || Math.abs(tank.x - x) > 16) continue;
      over =
        Math.hypot(seen.value(tank, "x") - x, seen.value(tank, "y") - y) < RADIUS + SHELL_RADIUS;
      if (over && !tank.shield) this.strike(flight.seat, target);
    }
    if (over) {
      this.state.shells.delete(id);
      this.flights.delete(id);
    }
  }

  strike(shooter, target) {
    if (--target.tank.health) return;
    shooter.tank.score++;
    this.state.totals[shooter.tank.team]++;
    this.after(this.rules.RESPAWN_SECONDS, () => this.spawn(target));
    for (const { id } of [shooter, target])
      this.clients.getById(id)?.send("destroyed", [shooter.id, target.id]);
  }

  open(crate) {
    crate.holds = choice(["heart", "bolt"]);
    this.tiles.set(crate, ".");
  }

  pickUp(tank, crate) {
    if (crate.holds === "heart") tank.health = this.rules.HEALTH;
    else tank.rapid = true;
    crate.holds = "";
    this.after(this.rules.CRATE_SECONDS, () => {
      crate.holds = "crate";
      this.tiles.set(crate, "x");
    });
  }
}
