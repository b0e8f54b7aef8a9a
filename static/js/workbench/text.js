// Draws a sheet's text, and marks stretches of it. Offsets count code points, as the server's do.
import { $, make } from "./page.js";

const root = $("text");
const painted = new Map();
let pieces = [], letters = [], offset = 0;

export const slice = (start, end) => letters.slice(start - offset, end - offset).join("");
export const spanOf = (node) => node?.closest?.("[data-at]")?.dataset.at.split("-").map(Number);
export const sentenceAt = (sheet, at) => sheet.sentences.findLast(([start]) => start <= at);
export const wordsIn = (sheet, [from, to]) => sheet.words.filter(([start, end]) => from <= start && end <= to);

export function draw(sheet) {
  [letters, offset, pieces] = [Array.from(sheet.text), sheet.offset, []];
  const signs = new Map(sheet.signs.map((sign) => [sign.start, sign])), sentences = new Map(sheet.sentences);
  const spans = [...sheet.words, ...sheet.sentences, ...sheet.signs.map(({ start, end }) => [start, end])];
  const cuts = [...new Set(spans.flat())].sort((a, b) => a - b);
  const whole = make("span", {}), open = [[whole, Infinity]];
  const enter = (className, end) => open.push([open.at(-1)[0].appendChild(make("span", { className })), end]);
  cuts.slice(1).forEach((end, n) => {
    const start = cuts[n];
    while (open.at(-1)[1] <= start) open.pop();
    if (sentences.has(start)) enter("sentence", sentences.get(start));
    if (signs.has(start)) {
      enter("sign", signs.get(start).end);
      signs.get(start).node = open.at(-1)[0];
    }
    const node = open.at(-1)[0].appendChild(make("span", { textContent: slice(start, end) }));
    node.dataset.at = `${start}-${end}`;
    pieces.push({ start, end, node });
  });
  root.replaceChildren(whole);
}

// Gives the class `name` to these spans and to nothing else; their ends get `name-first` and `name-last`.
export function paint(name, ...spans) {
  painted.get(name)?.forEach((node) => node.classList.remove(name, `${name}-first`, `${name}-last`));
  const groups = spans.filter(Boolean).map(([from, to]) =>
    pieces.filter(({ start, end }) => from < end && start < to).map(({ node }) => node));
  for (const nodes of groups) {
    nodes.forEach((node) => node.classList.add(name));
    nodes[0]?.classList.add(`${name}-first`);
    nodes.at(-1)?.classList.add(`${name}-last`);
  }
  painted.set(name, groups.flat());
  return groups[0]?.[0];
}

export function bringForward(sign) {
  root.querySelectorAll(".open").forEach((node) => node.classList.remove("open"));
  for (const node of sign ? [sign.node, sign.node.parentNode] : []) node.classList.add("open");
  sign?.node.scrollIntoView({ block: "nearest" });
}

// Calls back with the whole words that were clicked or dragged over.
export function onPoint(sheet, callback) {
  let pressed;
  root.addEventListener("mousedown", (event) => {
    pressed = event.button === 0 && spanOf(event.target);
    if (pressed && event.shiftKey) event.preventDefault();
  });
  root.addEventListener("mouseup", (event) => {
    const ends = [pressed, spanOf(event.target)];
    if (!ends.every(Boolean) || event.altKey) return; // with Alt, a selection stays for copying
    const words = wordsIn(sheet(), [Math.min(...ends.flat()), Math.max(...ends.flat())]);
    getSelection().removeAllRanges();
    if (words.length) callback([words[0][0], words.at(-1)[1]], words.length > 1, event);
  });
}
