/** Has squishjs write the nodes, and read the bytes, that come as JSON on stdin. */

import { json } from "node:stream/consumers";
import library from "squishjs";

const { GameNode, Shapes, squish, unsquish } = library;

const answers = (await json(process.stdin)).map(
  ({ node: { type, shapeType, onClick, ...rest }, scale, hex }) => {
    const made = new GameNode[type]({
      ...rest,
      shapeType: Shapes[shapeType],
      onClick: onClick && (() => {}),
    });
    return {
      hex: Buffer.from(squish(made, scale ?? undefined)).toString("hex"),
      decoded: unsquish([...Buffer.from(hex, "hex")]).node,
    };
  },
);
process.stdout.write(JSON.stringify(answers));
