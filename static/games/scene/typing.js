/**
 * Sends what a player typed into a field.
 *
 * @import {Shell} from "../contract.js"
 */

/**
 * The field is emptied at once, for the next line. If the lobby refuses this one, the shell says
 * why, and it comes back in front of whatever has been typed since.
 * @param {Shell} shell @param {number} node @param {HTMLInputElement} input
 */
export function sendTyped(shell, node, input) {
  const text = input.value;
  input.value = "";
  if (!text.trim()) return;
  const onAnswer = (/** @type {boolean} */ isApplied) => {
    if (!isApplied) input.value = input.value ? `${text} ${input.value}` : text;
  };
  shell.act({ do: "type", node, text }, { reliable: true, onAnswer });
}
