// Building the page's elements. Text is only ever added as text.

export const byId = (id) => document.getElementById(id);

export function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const labelled = (words, field, className = "") => element("label", { className }, element("span", {}, words), field);

// The same fractions as classroom/notation.py stacks.
const FRACTION = /(?:(?<![\p{L}\d√)])\((\d{1,4})\/(\d{1,4})\)(?![²³^])|(?:(?<=\d)[ 又]|(?<![\d./]))(\d{1,4})\/(\d{1,4})(?![\d/]|\.\d))/gu;

export function stacked(text) {
  const unseen = (mark) => element("span", { className: "unseen" }, mark);
  const pieces = [];
  let position = 0;
  for (const found of text.matchAll(FRACTION)) {
    const [top, bottom] = found.slice(1).filter(Boolean).map((number) => element("span", {}, number));
    pieces.push(text.slice(position, found.index), element("span", { className: "fraction" }, unseen(" "), top, unseen("/"), bottom));
    position = found.index + found[0].length;
  }
  return [...pieces, text.slice(position)];
}

export function drawing(bars) {
  const box = (segment) => {
    const node = element("span", { className: segment.look }, segment.text);
    node.style.width = `calc(${100 * segment.width}% + 1px)`;
    return node;
  };
  return element("div", { className: "drawing" }, bars.flatMap((bar) => [
    bar.label && element("div", {}, bar.label),
    bar.total && element("div", { className: "total" }, bar.total),
    element("div", { className: "bar" }, bar.segments.map(box)),
  ]));
}
