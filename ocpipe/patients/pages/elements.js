// Builds elements. Whatever comes from a note or a user is set as text, and never as markup.
const byId = (id) => document.getElementById(id);

// `shape` is a tag with its classes, such as "span.pill.doubt". A child that is null, false or undefined is left out.
function make(shape, ...children) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => (child ?? false) !== false));
  return element;
}

function having(attributes, element) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const button = (classes, onclick, ...children) => Object.assign(make(`button.${classes}`, ...children), { type: "button", onclick });
const link = (href, ...children) => having({ href }, make("a", ...children));
const row = (tag, ...cells) => make("tr", cells.map((cell) => make(tag, cell)));

const NUMBER_FORMAT = new Intl.NumberFormat("en");
const number = (count) => NUMBER_FORMAT.format(count);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);
const escaped = (words) => words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const pageOf = (stem) => `${encodeURIComponent(stem)}.html`;

function say(words, isFault = false) {
  fill(byId("message"), words).classList.toggle("fault", isFault);
}

// Calls `draw` now, and again whenever the element's width changes.
function drawToWidth(element, draw) {
  let width = element.clientWidth;
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    draw();
  })).observe(element);
  draw();
}
