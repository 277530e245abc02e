/**
 * Reads a squish node: the twin of engine/scene/squish/decoding.py.
 *
 * @typedef {object} SquishNode
 * @property {number} id
 * @property {number} subType
 * @property {number[]} numbers A shape's coordinates; a text's x, y and size; or an asset's x, y,
 *   width, height and start time.
 * @property {string} [fill]
 * @property {string} [color]
 * @property {number} [border]
 * @property {{color: string, blur: number}} [shadow]
 * @property {{text: string, align: string, font: string}} [text]
 * @property {{key: string, crop: number[]}} [asset]
 */

export const SubType = { ASSET: 1, TEXT: 2, POLYGON: 3, CIRCLE: 4, LINE: 5 };
const Op = {
  COLOR: 42,
  ID: 43,
  TEXT: 47,
  ASSET: 48,
  EFFECTS: 49,
  COORDINATES: 52,
  FILL: 53,
  BORDER: 54,
  SUB_TYPE: 55,
};

/** @param {Uint8Array} bytes */
export const ascii = (bytes) => String.fromCharCode(...bytes);

/** @param {Uint8Array} bytes */
export const rgba = ([red, green, blue, alpha]) => `rgb(${red} ${green} ${blue} / ${alpha / 255})`;

/**
 * The numbers of a node like this one, with a move added to those that are positions.
 * @param {SquishNode} node @param {number[]} numbers @param {number} x @param {number} y
 */
export function moved({ subType }, numbers, x, y) {
  const isOutline = subType === SubType.POLYGON || subType === SubType.LINE;
  return numbers.map((number, at) => (isOutline || at < 2 ? number + (at % 2 ? y : x) : number));
}

/** @param {Uint8Array} bytes */
function pairs(bytes) {
  const numbers = [];
  for (let at = 0; at < bytes.length; at += 2) numbers.push(bytes[at] + bytes[at + 1] / 100);
  return numbers;
}

/** @param {Uint8Array} bytes */
function codePoints(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 3) {
    text += String.fromCodePoint(bytes[at] * 10000 + bytes[at + 1] * 100 + bytes[at + 2]);
  }
  return text;
}

/**
 * @param {Uint8Array} bytes
 * @param {number} start
 * @param {string} version
 * @returns {[node: SquishNode, end: number]}
 */
export function readNode(bytes, start, version) {
  const end = start + bytes[start + 1] + bytes[start + 2] + bytes[start + 3];
  if (!(end > start && end <= bytes.length)) throw new RangeError("A node is cut short.");
  /** @type {SquishNode} */
  const node = { id: 0, subType: 0, numbers: [] };
  for (let at = start + 5; at < end;) {
    const opcode = bytes[at];
    const length = bytes[at + 1] + bytes[at + 2];
    if (!length) throw new RangeError("A node's property is cut short.");
    const payload = bytes.subarray(at + 3, (at += length));
    if (opcode === Op.ID) node.id = payload.reduce((id, digit) => id * 10 + digit, 0);
    else if (opcode === Op.SUB_TYPE) node.subType = payload[0];
    else if (opcode === Op.COORDINATES) node.numbers = pairs(payload);
    else if (opcode === Op.FILL) node.fill = rgba(payload);
    else if (opcode === Op.COLOR) node.color = rgba(payload);
    else if (opcode === Op.BORDER) node.border = payload[0];
    else if (opcode === Op.EFFECTS) {
      node.shadow = { color: rgba(payload.subarray(6)), blur: payload[10] * 10 + payload[11] || 0 };
    } else if (opcode === Op.TEXT) {
      const fontAt = 12 + payload[10];
      const textAt = fontAt + payload[11];
      node.numbers = pairs(payload.subarray(0, 6));
      node.color = rgba(payload.subarray(6));
      node.text = {
        align: codePoints(payload.subarray(12, fontAt)),
        font: codePoints(payload.subarray(fontAt, textAt)),
        text: codePoints(payload.subarray(textAt)),
      };
    } else if (opcode === Op.ASSET) {
      const keyAt = version === "1.4" ? 18 : 10;
      node.numbers = pairs(payload.subarray(0, 10));
      node.asset = {
        key: ascii(payload.subarray(keyAt)),
        crop: pairs(payload.subarray(10, keyAt)),
      };
    }
  }
  return [node, end];
}
