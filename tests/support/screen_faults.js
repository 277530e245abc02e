(async () => {
  // A resize is measured in one frame, drawn in the next, and may change what the third shows.
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations()) animation.finish();
  const layout = document.querySelector(".layout");
  const found = new Set();
  const isShown = (it) =>
    it.getClientRects().length && getComputedStyle(it).visibility === "visible";
  const nameOf = (it) => (it.ariaLabel || it.textContent || it.id || it.className).slice(0, 30);
  const meet = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const isSolid = (box) => box.right - box.left > 1 && box.bottom - box.top > 1;
  const sticksOut = (box, room, sides) =>
    sides.some((it) => Math.abs(meet(box, room)[it] - box[it]) > 1);
  const { offsetTop, height } = visualViewport;
  const screen = { left: 0, right: innerWidth, top: offsetTop, bottom: offsetTop + height };
  const boxes = [];

  /** `inside` is the innermost element round the box. */
  function note(owner, inside, box) {
    let sides = ["left", "right", "top", "bottom"];
    for (let around = inside; around !== document.body; around = around.parentElement) {
      const style = getComputedStyle(around);
      const room = around.getBoundingClientRect();
      if (style.textOverflow === "ellipsis") box = meet(box, room);
      if (style.overflowY === "auto") sides = ["left", "right"];
      const holds = style.overflowY !== "visible" || around.matches("button, li, .l-card, .l-part");
      if (holds && sticksOut(box, room, sides)) found.add(`${nameOf(owner)} is cut off`);
      if (style.overflowY === "auto" && !isSolid((box = meet(box, room)))) return;
    }
    if (sticksOut(box, screen, sides)) found.add(`${nameOf(owner)} is off the screen`);
    boxes.push({ owner, box });
  }

  const texts = document.createTreeWalker(layout, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const owner = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !isShown(owner) || owner.closest(".visually-hidden"))
      continue;
    const size = parseFloat(getComputedStyle(owner).fontSize);
    if (size < 13.99) found.add(`${nameOf(owner)} is ${size} px`);
    const range = new Range();
    range.selectNode(texts.currentNode);
    for (const { left, right, top, bottom } of range.getClientRects()) {
      const slack = (bottom - top - size) / 2; // a font's own leading, which holds no ink
      if (right > left)
        note(owner, owner, { left, right, top: top + slack, bottom: bottom - slack });
    }
  }
  for (const each of layout.querySelectorAll("button, input, img, canvas, orb-look, [role=timer]"))
    if (isShown(each)) note(each, each.parentElement, each.getBoundingClientRect());
  const own = boxes.length;
  const shell = ".bar > *, #banner, #hint, #panel, .bottom-bar, .touch-buttons button";
  for (const owner of document.querySelectorAll(shell))
    if (isShown(owner)) boxes.push({ owner, box: owner.getBoundingClientRect() });
  boxes.slice(0, own).forEach((a, index) => {
    for (const b of boxes.slice(index + 1))
      if (isSolid(meet(a.box, b.box)) && !a.owner.contains(b.owner) && !b.owner.contains(a.owner))
        found.add(`${nameOf(a.owner)} overlaps ${nameOf(b.owner)}`);
  });
  if (layout.querySelector(".l-scrolls")) found.add("the main part scrolls");
  return own ? [...found] : ["nothing is laid out"];
})();
