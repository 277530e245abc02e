/**
 * A button that sends a file, and a picture that a player sent.
 *
 * @import {Context, Fields, Widget} from "./widgets.js"
 */

import { element, setText } from "../../../ui/dom.js";
import { messageOf, t } from "../../../ui/language.js";
import { figure } from "../../../ui/wording.js";
import { setWords } from "./words.js";

const MAX_SIDE = 1280; // pixels, as in lobbies/content/pictures.py
const SMALLEST_SIDE = 64;
const HEADROOM = 0.8; // of the limit, since the server's copy may come out a little larger

/**
 * A photo is several times what a request can hold. Drawing it also leaves its location behind.
 * @param {File} file @param {number} maxBytes
 * @returns {Promise<Blob>} The file itself, if the browser cannot read it as a picture.
 */
async function shrunk(file, maxBytes) {
  if (!file.type.startsWith("image/")) return file;
  const image = element("img", { src: URL.createObjectURL(file) });
  try {
    await image.decode();
    const longest = Math.max(image.width, image.height);
    for (let side = Math.min(longest, MAX_SIDE); ; side *= 0.75) {
      const [width, height] = [image.width, image.height].map((each) =>
        Math.ceil((each * side) / longest),
      );
      const canvas = element("canvas", { width, height });
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" });
      context.fillRect(0, 0, width, height);
      context.drawImage(image, 0, 0, width, height);
      const blob = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
      if (blob.size <= maxBytes * HEADROOM || side < SMALLEST_SIDE) return blob;
    }
  } catch {
    return file;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** @param {File} file @param {Fields} fields @param {string} token @returns {Promise<string>} What went wrong. */
async function send(file, { id, max_bytes: most }, token) {
  const body = await shrunk(file, most);
  if (body.size > most)
    return t("That file is too large. The limit is {most} bytes.", {
      most: figure(most),
    });
  const headers = { "X-Seat-Token": token, "X-File-Name": encodeURIComponent(file.name) };
  try {
    const response = await fetch(`/uploads/${id}`, { method: "POST", headers, body });
    return response.ok ? "" : messageOf(await response.json());
  } catch {
    return t("The file could not be sent. Try again.");
  }
}

/** @param {Context} context @returns {Widget} */
export function file({ shell }) {
  const input = element("input", { type: "file", hidden: true });
  const button = element("button", { type: "button", className: "l-button l-primary" });
  const status = element("p", { role: "status" });
  /** @type {Fields} */
  let fields;
  let sending = false;
  const isUsable = () => shell.me !== null && !fields.disabled && !sending;
  const show = (/** @type {string} */ words) => {
    setText(status, words);
    status.classList.toggle("l-problem", !sending);
    button.ariaDisabled = String(!isUsable());
  };
  button.onclick = () => isUsable() && input.click();
  input.onchange = async () => {
    const [chosen] = input.files ?? [];
    if (!chosen) return;
    sending = true;
    show(t("Sending…"));
    const problem = await send(chosen, fields, shell.token());
    sending = false;
    input.value = ""; // or the same file could not be chosen again
    show(problem);
  };
  const update = (/** @type {Fields} */ latest) => {
    fields = latest;
    input.accept = fields.pictures_only ? "image/*" : "";
    setWords(button, fields.text, shell);
    button.classList.toggle("l-disabled", Boolean(fields.disabled));
    button.dataset.state = "";
    button.ariaDisabled = String(!isUsable());
  };
  return { dom: element("div", {}, input, button, status), update };
}

/** @param {Context} context @returns {Widget} */
export function photo({ shell }) {
  const image = element("img", { draggable: false });
  const gone = element("p", {}, t("This picture is gone."));
  const clear = element("button", { type: "button", className: "l-button" }, t("Remove"));
  const report = element("button", { type: "button", className: "l-button" }, t("Report"));
  const showImage = (/** @type {boolean} */ has) => ([image.hidden, gone.hidden] = [!has, has]);
  image.onerror = () => showImage(false); // a replay outlasts its pictures
  let [node, shown] = [0, ""];
  clear.onclick = () => shell.act({ do: "clear", node }, { reliable: true });
  report.onclick = (event) => {
    event.stopPropagation(); // the photo may be on a button
    shell.report(node);
  };
  return {
    dom: element("div", { className: "l-picture" }, image, gone, element("div", {}, report, clear)),
    update({ id, key = "", label }) {
      node = id;
      image.alt = label ?? t("A player’s picture");
      if (key !== shown || !key) showImage(Boolean(key));
      if (key && key !== shown) image.src = `/uploads/${key}.jpg`;
      shown = key;
    },
    draw() {
      const hidden = image.hidden || shell.replay || shell.lobby.host !== shell.id;
      if (clear.hidden !== hidden) clear.hidden = hidden;
      const isFinal = image.hidden || shell.replay;
      if (report.hidden !== isFinal) report.hidden = isFinal;
    },
  };
}
