(async () => {
  // Each text that sticks out of the screen or of its box, or that lies on another.
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const BOXES = "button, .button, .badge, .card, .hud, .tile, .toast, .totals div, #panel";
  const { clientWidth, scrollWidth } = document.documentElement;
  const found = new Set(scrollWidth > clientWidth ? ["the page scrolls sideways"] : []);
  const placed = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, owner] = [texts.currentNode.data.trim(), texts.currentNode.parentElement];
    if (!text || !owner.checkVisibility({ visibilityProperty: true })) continue;
    const around = [];
    for (let each = owner; each; each = each.parentElement) around.push(each);
    const cutOnPurpose = around.some((each) => {
      const { clipPath, textOverflow, overflowX } = getComputedStyle(each);
      const scrollsSideways = overflowX === "auto" && each.matches(".scrolls, .tiles");
      return clipPath !== "none" || textOverflow === "ellipsis" || scrollsSideways;
    });
    if (cutOnPurpose) continue;
    const rooms = around.filter((it) => it.matches(BOXES)).map((it) => it.getBoundingClientRect());
    const layer = around.find((it) => getComputedStyle(it).overflowY !== "visible");
    const range = new Range();
    range.selectNode(texts.currentNode);
    for (const box of range.getClientRects()) {
      for (const { left, right } of [{ left: 0, right: clientWidth }, ...rooms])
        if (box.left < left - 1 || box.right > right + 1) found.add(`${text} sticks out`);
      const middle = (box.top + box.bottom) / 2;
      for (const other of placed.filter((it) => it.layer === layer && it.owner !== owner)) {
        const shared = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        if (shared > 2 && other.box.top < middle && middle < other.box.bottom)
          found.add(`${text} lies on ${other.text}`);
      }
      placed.push({ text, owner, layer, box });
    }
  }
  return [...found];
})();
