// Finding any class by its name, its meaning, or its function, level and category.
import { $, classes, make } from "./page.js";

const FACETS = ["function", "level", "category"];
const input = $("query"), list = $("classes");
const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const covers = (text, query) => words(query).every((part) => words(text).some((word) => word.startsWith(part)));
const valuesOf = (facet) => [...new Set([...classes.values()].map((each) => each[facet]))];
let found = [], at = 0, caller;

// How well a class fits, the lower the better; -1 if it does not.
function rank(each, query) {
  const name = each.name.toLowerCase(), typed = query.trim().toLowerCase();
  const described = [each.name, each.meaning, ...FACETS.map((facet) => each[facet])].join(" ");
  return [
    name === typed,
    each.meaning === typed,
    name.startsWith(typed),
    each.meaning.startsWith(typed),
    covers(each.meaning, query),
    covers(described, query),
    covers(`${described} ${each.definition}`, query),
  ].indexOf(true);
}

export const startsAClass = (letters) => [...classes.values()].some((each) => covers(`${each.name} ${each.meaning}`, letters));
const picking = () => !$("picker").hidden;

function search() {
  const query = input.value, browsing = !query.trim();
  const place = (each) => FACETS.reduce((sum, facet) => sum * 20 + valuesOf(facet).indexOf(each[facet]), 0);
  found = [...classes.values()]
    .filter((each) => FACETS.every((facet) => ["", each[facet]].includes($(facet).value)) && rank(each, query) >= 0)
    .sort((a, b) => (browsing ? place(a) - place(b) : rank(a, query) - rank(b, query)));
  list.replaceChildren(...found.map((each, n) => make("li",
    {
      id: `class-${each.name}`,
      role: "option",
      onclick: () => finish(each),
      onmousemove: (event) => (event.movementX || event.movementY) && n !== at && point(n),
    },
    make("span", { className: "class" }, each.name),
    make("span", { className: "meaning" }, each.meaning),
    make("span", { className: "muted small" }, each.function === "none" ? "" : `${each.level} · ${each.category}`))));
  point(0);
}

function point(n) {
  at = Math.max(0, Math.min(n, found.length - 1));
  const each = found[at], option = list.children[at];
  [...list.children].forEach((item) => (item.ariaSelected = item === option));
  option?.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", option?.id ?? "");
  $("examples").replaceChildren();
  $("definition").replaceChildren(...(each ? describe(each) : ["No class fits. Try fewer words."]));
  if (each) caller.consider?.(each.name);
}

export const describe = (each) => [
  make("p", {}, make("span", { className: "class" }, each.name), ` (${each.function}) ${each.definition}`),
  make("p", { className: "excerpt" }, each.example),
];

function finish(each) {
  if (!picking()) return;
  input.blur();
  $("picker").hidden = true;
  if (each) caller.choose(each.name);
  else caller.cancel?.();
}

export const closePicker = () => finish();
export const considered = () => picking() && found[at]?.name;

// `handlers` has choose(name), and may have consider(name) and cancel().
export function openPicker(typed, handlers) {
  caller = handlers;
  $("picker").hidden = false;
  input.value = typed;
  FACETS.forEach((facet) => ($(facet).value = ""));
  input.focus();
  search();
}

for (const facet of FACETS) $(facet).append(...valuesOf(facet).map((value) => new Option(value)));
$("picker").addEventListener("input", search);
// While the picker is open it gets every key, even after a click elsewhere.
addEventListener("keydown", (event) => {
  if (!picking() || ["Tab", "Shift"].includes(event.key) || event.target.matches("dialog *")) return;
  if (!$("picker").contains(event.target)) input.focus();
  const moves = document.activeElement === input && { ArrowDown: () => point(at + 1), ArrowUp: () => point(at - 1) };
  const action = { Enter: () => found[at] && finish(found[at]), Escape: closePicker, ...moves }[event.key];
  event.stopPropagation();
  if (!action || event.isComposing) return;
  event.preventDefault();
  action();
}, true);
