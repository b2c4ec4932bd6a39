// Lights up the characters that a link (#at-BEGIN-END) or a card in the margin stands for.
(() => {
  // Offsets count code points, and the browser counts UTF-16 units.
  function locate(note, offset) {
    const text = [...note.querySelectorAll(".text")].findLast((text) => +text.dataset.at <= offset);
    const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    let left = offset - text.dataset.at;
    while (nodes.nextNode()) {
      const characters = [...nodes.currentNode.data];
      if (left < characters.length) return [nodes.currentNode, characters.slice(0, left).join("").length];
      left -= characters.length;
    }
    return [text, text.childNodes.length];
  }

  function light(name, note, spans) {
    const ranges = spans.map((span) => {
      const [begin, end] = span.split("-").map(Number);
      const range = new Range();
      range.setStart(...locate(note, begin));
      range.setEnd(...locate(note, end));
      return range;
    });
    CSS.highlights?.set(name, new Highlight(...ranges));
    return ranges[0];
  }

  function followLink() {
    const [, prefix, span] = decodeURIComponent(location.hash).match(/^#(.*)at-(\d+-\d+)$/) ?? [];
    const note = [...document.querySelectorAll(".note")].find((note) => note.dataset.prefix === prefix);
    if (!note?.querySelector(".text")) return;
    note.closest("details")?.setAttribute("open", "");
    scrollBy(0, light("linked", note, [span]).getBoundingClientRect().top - innerHeight / 3);
  }

  const cardAt = (event) => event.target.closest?.("[data-spans]");

  // The address changes without a new step in the history, so that Back still leads to the index.
  function goToWords(card) {
    if (!card) return;
    history.replaceState(null, "", `#${card.closest(".note").dataset.prefix}at-${card.dataset.spans.split(" ")[0]}`);
    followLink();
  }

  addEventListener("hashchange", followLink);
  addEventListener("load", followLink);
  for (const type of ["mouseover", "focusin"]) {
    addEventListener(type, (event) => {
      const card = cardAt(event);
      light("pointed", card?.closest(".note"), card?.dataset.spans.split(" ", 100) ?? []);
    });
  }
  addEventListener("click", (event) => goToWords(cardAt(event)));
  addEventListener("keydown", (event) => {
    if (cardAt(event) && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      goToWords(cardAt(event));
    }
  });
  // A note whose id collides with another's lies at the top, under a name that ends in a hash.
  const back = document.querySelector('nav a[href$="../index.html"]');
  if (back && /~[0-9a-f]{16}\.html$/.test(location.pathname)) back.href = "index.html";
})();
