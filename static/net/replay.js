/**
 * Reads a replay's records: the twin of engine/replay.py.
 *
 * @import {Message} from "../games/contract.js"
 * @typedef {{step: number} & ({message: Message} | {payload: ArrayBuffer, keyframe: boolean})} ReplayRecord
 */

import { t } from "../ui/language.js";

const HEADER = "ORBR\x01";
const RECORD_BYTES = 9;
const [TEXT, KEYFRAME] = [0, 2];

/** @param {ArrayBuffer} file @returns {ReplayRecord[]} */
export function readReplay(file) {
  const text = new TextDecoder();
  if (text.decode(file.slice(0, HEADER.length)) !== HEADER) {
    throw new Error(t("This replay was made by another version of this site."));
  }
  const view = new DataView(file);
  const records = [];
  for (let at = HEADER.length; at < file.byteLength;) {
    const [kind, step] = [view.getUint8(at), view.getUint32(at + 1, true)];
    const end = at + RECORD_BYTES + view.getUint32(at + 5, true);
    const payload = file.slice(at + RECORD_BYTES, end);
    if (kind === TEXT) records.push({ step, message: JSON.parse(text.decode(payload)) });
    else records.push({ step, payload, keyframe: kind === KEYFRAME });
    at = end;
  }
  return records;
}
