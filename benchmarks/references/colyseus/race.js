// The race's movement on Colyseus, with no orbs: 10 to a room, 20 patches a second.
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";

const [INTERVAL, STEP, WIDTH, HEIGHT] = [50, 13, 1600, 1000];
const STEER = 0;

const Racer = schema({ x: t.float32(), y: t.float32() }, "Racer");
const State = schema({ racers: t.map(Racer) }, "RaceState");

export class Race extends Room {
  maxClients = 10;

  onCreate() {
    this.state = new State();
    this.patchRate = null;
    this.onMessageBytes(STEER, (client, bytes) => {
      client.userData.dx = bytes.readInt8(0) / 127;
      client.userData.dy = bytes.readInt8(1) / 127;
    });
    this.setTimestep(() => this.step(), INTERVAL);
  }

  onJoin(client) {
    const racer = new Racer({ x: Math.random() * WIDTH, y: Math.random() * HEIGHT });
    client.userData = { racer, dx: 0, dy: 0 };
    this.state.racers.set(client.sessionId, racer);
  }

  onLeave(client) {
    this.state.racers.delete(client.sessionId);
  }

  step() {
    for (const client of this.clients) {
      if (!client.userData) continue;
      const { racer, dx, dy } = client.userData;
      racer.x = Math.min(Math.max(racer.x + dx * STEP, 0), WIDTH);
      racer.y = Math.min(Math.max(racer.y + dy * STEP, 0), HEIGHT);
    }
    this.broadcastPatch();
  }
}
