/**
 * The built-in sounds, which engine/scene/assets.py lists. Each is made into a buffer, and then
 * played like a game's own.
 *
 * @typedef {keyof typeof WAVES} Wave
 * @typedef {[wave: Wave, start: number, seconds: number, fromHz: number, toHz?: number]} Note
 */

const RATE = 24000; // samples a second
const VOLUME = 0.2;
const ATTACK_SECONDS = 0.004; // any quicker is heard as a click
const HISS = Array.from({ length: 4096 }, () => Math.random() * 2 - 1);

/** Each gives a sample, after so many cycles. */
const WAVES = {
  sine: (/** @type {number} */ cycles) => Math.sin(2 * Math.PI * cycles),
  triangle: (/** @type {number} */ cycles) => 4 * Math.abs((cycles % 1) - 0.5) - 1,
  square: (/** @type {number} */ cycles) => (cycles % 1 < 0.5 ? 0.4 : -0.4),
  noise(/** @type {number} */ cycles) {
    const [from, to] = [0, 1].map((next) => HISS[Math.floor(cycles + next) % HISS.length]);
    return from + (to - from) * (cycles % 1);
  },
};

/** @type {Record<string, Note[]>} */
// prettier-ignore
export const SOUNDS = {
  shoot: [["noise", 0, 0.14, 5000, 600], ["sine", 0, 0.16, 260, 60]],
  laser: [["square", 0, 0.2, 1400, 180]],
  hit: [["noise", 0, 0.08, 7000, 2000], ["square", 0, 0.14, 220, 90]],
  boom: [["noise", 0, 0.9, 2200, 90], ["noise", 0.04, 0.7, 500, 60], ["sine", 0, 0.5, 110, 30]],
  jump: [["square", 0, 0.2, 220, 660]],
  coin: [["square", 0, 0.09, 988], ["square", 0.07, 0.35, 1319]],
  powerup: [["triangle", 0, 0.16, 392, 523], ["triangle", 0.08, 0.16, 523, 784], ["triangle", 0.16, 0.35, 784, 1175]],
  pop: [["sine", 0, 0.09, 380, 760]],
  tick: [["triangle", 0, 0.1, 440]],
  right: [["sine", 0, 0.16, 660], ["sine", 0.1, 0.4, 990]],
  wrong: [["square", 0, 0.2, 185], ["square", 0.16, 0.4, 139]],
  win: [["triangle", 0, 0.2, 523], ["triangle", 0.12, 0.2, 659], ["triangle", 0.24, 0.2, 784], ["triangle", 0.36, 0.8, 1047]],
  lose: [["triangle", 0, 0.3, 392], ["triangle", 0.2, 0.3, 330], ["triangle", 0.4, 0.8, 262, 220]],
};

/** @param {Note[]} notes */
export function synthesise(notes) {
  const length = Math.ceil(Math.max(...notes.map(([, start, seconds]) => start + seconds)) * RATE);
  const buffer = new AudioBuffer({ length, sampleRate: RATE });
  const samples = buffer.getChannelData(0);
  for (const [wave, start, seconds, fromHz, toHz = fromHz] of notes) {
    const [first, count] = [Math.floor(start * RATE), Math.floor(seconds * RATE)];
    for (let at = 0, cycles = 0; at < count; at++) {
      const share = at / count;
      cycles += (fromHz * (toHz / fromHz) ** share) / RATE;
      const envelope = Math.min(at / RATE / ATTACK_SECONDS, 1) * (1 - share) ** 3;
      samples[first + at] += WAVES[wave](cycles) * envelope * VOLUME;
    }
  }
  return buffer;
}
