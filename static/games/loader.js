/**
 * Loads renderers and their stylesheets, from the versioned addresses that the page lists.
 *
 * @import {Renderer, Shell} from "./contract.js"
 * @typedef {object} RendererModule
 * @property {(shell: Shell) => Renderer} create
 * @property {(mode: string) => Promise<void> | undefined} [prepare] Fetches what `create` still lacks.
 */

import { byId, element } from "../ui/dom.js";

/** @param {string} href */
export const loadStyles = (href) =>
  new Promise((onload, onerror) =>
    document.head.append(element("link", { rel: "stylesheet", href, onload, onerror })),
  );

export class RendererLoader {
  /** @type {Map<string, RendererModule>} */
  loaded = new Map();
  /** @type {Map<string, Promise<RendererModule>>} */
  #requests = new Map();
  /** @type {Record<string, {module: string, styles: string[]}>} */
  #addresses = JSON.parse(byId("renderers").textContent ?? "");

  /** Each renderer is requested once, unless that fails. @param {string} name */
  load(name) {
    const request = this.#requests.get(name) ?? this.#request(name);
    this.#requests.set(name, request);
    request.catch(() => this.#requests.delete(name));
    return request;
  }

  /** @param {string} name @returns {Promise<RendererModule>} */
  async #request(name) {
    const { module: address, styles } = this.#addresses[name];
    const [module] = await Promise.all([import(address), ...styles.map(loadStyles)]);
    this.loaded.set(name, module);
    return module;
  }
}
