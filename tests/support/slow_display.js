(rate) => {
  const onDisplayFrame = window.requestAnimationFrame.bind(window);
  const after = window.setTimeout.bind(window); // some tests stop the page's own timers
  const waiting = new Map();
  let [lastId, lastFrame, isAsked] = [0, -Infinity, false];

  /** @param {number} now */
  const frame = (now) => {
    [lastFrame, isAsked] = [performance.now(), false];
    for (const id of [...waiting.keys()]) {
      const callback = waiting.get(id);
      waiting.delete(id);
      try {
        callback?.(now);
      } catch (error) {
        reportError(error);
      }
    }
  };

  window.requestAnimationFrame = (callback) => {
    if (!isAsked) after(onDisplayFrame, lastFrame + 1000 / rate - performance.now(), frame);
    isAsked = true;
    waiting.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = (id) => void waiting.delete(id);
};
