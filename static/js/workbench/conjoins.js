// Which conjoins go with a class: those that the person set, or else saved, or else the model's for that class.
import { address, ask, classes } from "./page.js";
import { sentenceAt, wordsIn } from "./text.js";

export const SIDES = ["left", "right"];
const sidesOf = (name) => classes.get(name)?.sides ?? SIDES;

export function conjoinsFor(sheet, sign, name) {
  const suggestion = sheet.suggestions[sign.id];
  const sources = [sign.draft, name && name === sign.label && sign, name && name === suggestion?.ranking[0][0] && suggestion, sign.found?.[name]];
  const pick = (side) => (sidesOf(name).includes(side) && sources.find((source) => source?.[side])?.[side]) || null;
  return { left: pick("left"), right: pick("right") };
}

// Asks the model for those that are not known yet. Says whether there are new ones to show.
export async function findConjoins(sheet, sign, names) {
  const lacks = (name) => !sign.found?.[name] && sidesOf(name).some((side) => !conjoinsFor(sheet, sign, name)[side]);
  const wanted = sheet.blind ? [] : names.filter(lacks).map((name) => ["class", name]);
  if (!wanted.length) return false;
  const found = await ask(address("conjoins", sheet.id, [["sign", sign.start], ...wanted])).catch(() => null);
  sign.found = { ...sign.found, ...found };
  return Boolean(found);
}

// The words on one side of a sign in its sentence, nearest first.
function beside(sheet, sign, side) {
  const [start, end] = sentenceAt(sheet, sign.start);
  return side === "left" ? wordsIn(sheet, [start, sign.start]).reverse() : wordsIn(sheet, [sign.end, end]);
}

const joining = (...spans) => [Math.min(...spans.flat()), Math.max(...spans.flat())];

// A conjoin with its outer end moved by a word, outwards (1) or inwards (-1).
export function stretched(sheet, sign, side, span, by) {
  const words = beside(sheet, sign, side);
  if (!span) return words[0];
  const inside = ([start, end]) => span[0] < end && start < span[1];
  const inner = Math.max(0, words.findIndex(inside)), outer = words.findLastIndex(inside) + by;
  return words[inner] && joining(words[inner], words[Math.max(inner, Math.min(outer, words.length - 1))]);
}

// The side and conjoin that the mouse means: up to a clicked word, or just the words dragged over.
export function pointedAt(sheet, sign, span, dragged) {
  const [start, end] = sentenceAt(sheet, sign.start);
  const side = span[1] <= sign.start ? "left" : span[0] >= sign.end && "right";
  if (!side || span[0] < start || span[1] > end) return [];
  return [side, dragged ? span : joining(span, beside(sheet, sign, side)[0])];
}
