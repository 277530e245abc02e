(() => {
  // Each Latin word that a page shows or speaks outside translate="no", with where it stands.
  const SPOKEN = ["alt", "aria-label", "aria-valuetext", "placeholder", "title"];
  const found = new Set();
  const note = (text, owner) => {
    if (owner.translate !== false && !owner.closest("noscript, script, style, [translate=no]"))
      found.add(text.trim());
  };
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) note(texts.currentNode.data, texts.currentNode.parentElement);
  for (const name of SPOKEN)
    for (const owner of document.querySelectorAll(`[${name}]`))
      note(owner.getAttribute(name), owner);
  return [...found, ...(window.painted ?? [])].filter((text) => /[A-Za-z]{2}/.test(text));
})();
