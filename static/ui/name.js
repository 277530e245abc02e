/** The name field. It never offers a name that another tab is playing under, so that two can meet. */

import { byId } from "./dom.js";
import { tabName, typedName, visitor } from "./memory.js";

const field = byId("name", HTMLInputElement);
const otherTabs = new BroadcastChannel("orbgame.names");
/** @type {string | null} */
let inUse = null;
let edited = field.value !== visitor.name;

if (!visitor.account && !edited) field.value = tabName.value ?? typedName.value ?? visitor.name;
field.addEventListener("input", () => (edited = true));
otherTabs.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data === null && inUse !== null) otherTabs.postMessage(inUse);
  if (data === field.value && inUse === null && !edited) suggestName();
};
otherTabs.postMessage(null); // asks every other tab for its name

export const chosenName = () => field.value;

/** Go back to the generated name, unless the player has just typed one. Says whether it did. */
export function suggestName() {
  if (edited || visitor.account || field.value === visitor.name) return false;
  field.value = visitor.name;
  return true;
}

/** @param {string} name */
export function typeName(name) {
  field.value = name;
  edited = true;
}

/** Call it once the server has accepted the name, or with false on leaving. @param {boolean} playing */
export function useName(playing) {
  inUse = playing ? field.value : null;
  if (!playing || visitor.account) return;
  if (edited) typedName.value = inUse;
  tabName.value = inUse;
  otherTabs.postMessage(inUse);
}
