// The classes that one key reaches.
import { $, classes, make } from "./page.js";
import { slice } from "./text.js";

// With no suggestion, a digit always means the same class for a type of sign.
const COORDINATORS = ["CMN1", "CCV", "CMV1", "CLN", "CIN", "CMA1", "CLA", "CMV5", "CMN2"];
const USUAL = {
  comma: ["SMAdv1", "CMN1", "CCV", "CLA", "CMV5", "CIN", "SMM1", "SMM2", "SMAdv2"],
  semicolon: ["CCV", "CMM2", "CMN1", "CMV5", "SMN"],
};

export const usualFor = (sign) => (USUAL[sign.type] ?? COORDINATORS).filter((name) => classes.has(name));

// A conjoin's inner end is at the sign, so the words at its outer end say which it is.
function bracketed(span, side) {
  const words = slice(...span).split(/\s+/);
  const short = side === "left" ? [...words.slice(0, 3), "…", words.at(-1)] : [words[0], "…", ...words.slice(-3)];
  return `[${(words.length > 5 ? short : words).join(" ")}]`;
}

export function excerpt(sign, { left, right }) {
  if (!left && !right) return "";
  const middle = slice(left?.[1] ?? sign.start, right?.[0] ?? sign.end);
  return (left ? bracketed(left, "left") : "") + middle + (right ? bracketed(right, "right") : "");
}

// Each choice is { label, key, note, left, right }.
export function showChoices(sign, choices, { choose, consider }) {
  const leading = choices.find(({ key }) => key === "⏎"), spans = ({ left, right }) => `${left} ${right}`;
  const repeats = (choice) => leading && choice !== leading && spans(choice) === spans(leading);
  const quote = (choice) => excerpt(sign, choice) && (repeats(choice) ? "the same conjoins" : excerpt(sign, choice));
  $("choices").replaceChildren(...choices.map((choice) => make("button",
    {
      type: "button",
      className: choice.key === "⏎" ? "choice leading" : "choice",
      onclick: () => choose(choice),
      onmousemove: (event) => (event.movementX || event.movementY) && consider?.(choice),
      onmouseleave: () => consider?.(leading),
    },
    make("kbd", {}, choice.key),
    make("span", { className: "class" }, choice.label),
    make("span", { className: "meaning" }, classes.get(choice.label).meaning),
    make("span", { className: `excerpt ${repeats(choice) ? "muted" : ""}` }, quote(choice)),
    make("span", { className: "number muted" }, choice.note))));
  $("choices").toggleAttribute("data-ready", choices.length > 0);
}
