/** `node call.js MODULE FUNCTION`: arguments come as JSON on stdin, and the result goes to stdout. */

import { json } from "node:stream/consumers";

const [module, name] = process.argv.slice(2);
const exported = await import(`./${module}.js`);
process.stdout.write(JSON.stringify(await exported[name](...(await json(process.stdin)))));
