// The race's movement on Colyseus, with no orbs: 10 to a room, 20 patches a second.
import process from "node:process";
import { Room, Server } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [INTERVAL, STEP, WIDTH, HEIGHT] = [50, 13, 1600, 1000];
const STEER = 0;

const Racer = schema({ x: "float32", y: "float32" });
const State = schema({ racers: { map: Racer } });

class Race extends Room {
  maxClients = 10;

  onCreate() {
    this.state = new State();
    this.patchRate = null; // each step sends its own patch, so that two timers cannot drift apart
    this.onMessage(STEER, (client, bytes) => {
      client.userData.dx = bytes.readInt8(0) / 127;
      client.userData.dy = bytes.readInt8(1) / 127;
    });
    this.setSimulationInterval(() => this.step(), INTERVAL);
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

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("race", Race);
await server.listen(Number(process.argv[2]), "127.0.0.1");
process.stdout.write("Listening\n");
