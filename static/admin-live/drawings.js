/** Paints each reported drawing as its viewers saw it. Its slider goes back to what was undone. */

import { HEIGHT, WIDTH } from "../games/scene/canvas/ink.js";
import { Picture } from "../games/scene/canvas/picture.js";

const PAINT_MS = 20; // of each display frame

/** @param {HTMLCanvasElement} canvas */
async function show(canvas) {
  const slider = /** @type {HTMLInputElement} */ (canvas.nextElementSibling);
  const response = await fetch(canvas.dataset.ink ?? "");
  if (!response.ok) return;
  const ink = [...new Uint8Array(await response.arrayBuffer())];
  const picture = new Picture();
  let [bytes, frame] = [ink, 0];
  const paint = () => {
    const until = performance.now() + PAINT_MS;
    if (!picture.paint(bytes, slider.valueAsNumber, () => performance.now() < until))
      frame = requestAnimationFrame(paint);
    const part = picture.raster.take();
    if (part)
      canvas.getContext("2d")?.putImageData(new ImageData(part.data, part.width), part.x, part.y);
  };
  slider.oninput = () => {
    cancelAnimationFrame(frame);
    bytes = [...ink]; // which starts the picture again
    paint();
  };
  slider.max = String(ink.length);
  slider.value = slider.max;
  paint();
}

for (const canvas of document.querySelectorAll("canvas")) {
  Object.assign(canvas, { width: WIDTH, height: HEIGHT });
  show(canvas);
}
