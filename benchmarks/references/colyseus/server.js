// The references on Colyseus. Each step sends its own patch, so that two timers cannot drift apart.
import process from "node:process";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Race } from "./race.js";
import { Tanks } from "./tanks.js";

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("race", Race);
server.define("tanks", Tanks);
await server.listen(Number(process.argv[2]), "127.0.0.1");
process.stdout.write("Listening\n");
