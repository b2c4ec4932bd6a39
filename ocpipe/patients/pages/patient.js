// Marks the evidence in a note when it is opened, and lights up the words that a link (#nN-at-BEGIN-END) stands for.
function rangesIn(text, spans) {
  // Offsets count code points, and the browser counts UTF-16 units.
  text.normalize();
  const characters = [...text.textContent];
  return spans.map((span) => {
    const [begin, end] = span.split("-").map((offset) => characters.slice(0, Number(offset)).join("").length);
    const range = new Range();
    range.setStart(text.firstChild, begin);
    range.setEnd(text.firstChild, end);
    return range;
  });
}

function markEvidence() {
  const open = [...document.querySelectorAll("details[open] .note-text")];
  const ranges = open.flatMap((text) => rangesIn(text, text.dataset.evidence.split(" ").filter(Boolean)));
  CSS.highlights?.set("evidence", new Highlight(...ranges));
}

function followLink() {
  const [, id, span] = location.hash.match(/^#(n\d+)-at-(\d+-\d+)$/) ?? [];
  const text = document.getElementById(id);
  if (!text) return;
  text.closest("details").open = true;
  const [range] = rangesIn(text, [span]);
  CSS.highlights?.set("linked", Object.assign(new Highlight(range), { priority: 1 }));
  scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
}

addEventListener("toggle", markEvidence, true);
addEventListener("hashchange", followLink);
addEventListener("load", followLink);
