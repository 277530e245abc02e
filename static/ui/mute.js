/** The mute button, of the game and of a replay. */

import { byId } from "./dom.js";
import { isMuted, onMuteChange, setMuted } from "./sound.js";

export function connectMute() {
  const button = byId("mute");
  const show = () => (button.ariaPressed = String(isMuted()));
  button.onclick = () => setMuted(!isMuted());
  onMuteChange(show);
  show();
}
