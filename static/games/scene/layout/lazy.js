/**
 * A widget whose code few games need, and which is fetched when one is first shown.
 *
 * @import {Context, Fields, Widget} from "./widgets.js"
 * @typedef {new (context: Context, dom: HTMLElement) => Omit<Widget, "dom">} WidgetClass
 */

import { element } from "../../../ui/dom.js";

/**
 * Its stylesheet must size `dom` without its content, since the layout is not fitted again.
 * @param {Context} context @param {() => Promise<WidgetClass>} load @returns {Widget}
 */
export function lazy(context, load) {
  const dom = element("div");
  /** @type {Omit<Widget, "dom"> | undefined} */
  let widget;
  /** @type {Fields} */
  let latest;
  load().then((Loaded) => {
    widget = new Loaded(context, dom);
    widget.update(latest);
    widget.settle?.();
  });
  return {
    dom,
    update(fields) {
      latest = fields;
      widget?.update(fields);
    },
    settle: () => widget?.settle?.(),
    draw: (moment) => widget?.draw?.(moment),
  };
}
