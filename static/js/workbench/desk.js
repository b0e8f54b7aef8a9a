// The open sign: what is shown for it, and deciding it.
import { excerpt, showChoices, usualFor } from "./choices.js";
import { SIDES, conjoinsFor, findConjoins } from "./conjoins.js";
import { perform } from "./history.js";
import { $, address, afterPause, ask, classes, make } from "./page.js";
import { considered, openPicker } from "./picker.js";
import { follow } from "./preview.js";
import { bringForward, paint, slice } from "./text.js";

const OFFERED = 4;
const lookSoon = afterPause(60), saveSoon = afterPause(800);

// `sign` is null while no sign is open; `last` is the one labelled last in this vignette.
export const desk = { sheet: null, sign: null, last: null, choices: [], onDecided: null };

export const say = (message = "") => ($("said").textContent = message);
const suggested = () => desk.sheet.suggestions[desk.sign.id]?.ranking[0][0];
const choiceOf = (label) => ({ label, ...conjoinsFor(desk.sheet, desk.sign, label) });
export const leading = () => choiceOf(considered() || desk.sign.label || suggested());
const showConjoins = (choice = leading()) => paint("conjoined", choice.left, choice.right);
export const place = () => ({ vignette: desk.sheet.id, sign: desk.sign.id, start: desk.sign.start });

function listChoices() {
  const { sheet, sign } = desk, chances = new Map(sheet.suggestions[sign.id]?.ranking.slice(0, OFFERED));
  const first = sign.label ?? suggested();
  const note = (name) => (name === sign.label ? "yours ✓" : chances.has(name) ? percent(chances.get(name)) : "");
  const row = (name, key) => ({ ...choiceOf(name), key, note: note(name) });
  const others = chances.size
    ? [...chances.keys()].filter((name) => name !== first).slice(0, OFFERED - 1).map((name, n) => row(name, `${n + 2}`))
    : usualFor(sign).map((name, n) => row(name, `${n + 1}`)).filter(() => !sheet.awaited);
  return [...(classes.has(first) ? [row(first, "⏎")] : []), ...others].filter(({ label }) => classes.has(label));
}

const percent = (chance) => (chance < 0.005 ? "<1%" : `${Math.min(99, Math.round(chance * 100))}%`);

export function markSigns() {
  const { sheet } = desk;
  for (const sign of sheet.signs) {
    const label = `${sign.label ?? ""}${sheet.flags[sign.id]?.length ? "⚑" : ""}`;
    if (sign.node.dataset.label !== label) sign.node.dataset.label = label;
    sign.node.classList.toggle("due", sheet.todo.has(sign));
  }
  $("tally").textContent = `${sheet.signs.filter(({ label }) => label).length} of ${sheet.signs.length} signs`;
}

export function showSign() {
  const { sheet, sign } = desk;
  markSigns();
  desk.choices = sign ? listChoices() : [];
  showChoices(sign, desk.choices, { choose: decide, consider: (choice) => desk.sign && showConjoins(choice) });
  $("awaited").hidden = !sign || desk.choices.length > 0;
  $("flags").replaceChildren(...(sheet.flags[sign?.id] ?? []).map(({ comment }) => make("p", {}, `⚑ ${comment || "Flagged"}`)));
  showConjoins(sign ? leading() : {});
  const quoted = sheet.suggestions[sign?.id] ? desk.choices : []; // the longer list has no room to quote conjoins
  if (sign) lookUp(considered() ? [considered()] : quoted.map(({ label }) => label));
}

function lookUp(names) {
  const { sheet, sign } = desk;
  lookSoon(async () => (await findConjoins(sheet, sign, names)) && sign === desk.sign && showSign());
}

export function focus(sign) {
  keepDraft();
  desk.sign = sign;
  showSign();
  bringForward(sign);
  follow(desk.sheet, sign ?? desk.last, desk.last);
  $("key-link").href = address("editor", desk.sheet.id, sign ? { at: sign.start } : {});
  $("history-link").hidden = !sign;
  if (!sign) return;
  $("history-link").href = address("history", sign.id);
  const { label, ...spans } = leading();
  $("spoken").textContent = `${excerpt(sign, spans) || slice(sign.start, sign.end)}: ${label ?? "no label"}`;
}

function save({ label, left, right }) {
  const { sign } = desk;
  const before = { label: sign.label ?? null, left: sign.left ?? null, right: sign.right ?? null };
  delete sign.draft;
  if (JSON.stringify(before) === JSON.stringify({ label, left, right })) return;
  desk.sheet.signs.forEach((each) => delete each.found); // they were found around the labels as they were
  desk.last = sign;
  perform({ kind: "label", ...place(), label, left, right, before, seen: sign.seen ?? null, suggested: suggested() });
}

// A choice carries the conjoins that were on show with it, so nothing unseen is saved.
export function decide(choice) {
  if (!choice) return say("That key has no class here. Press one that is listed, or type a class.");
  save(choice);
  desk.onDecided();
}

export function keepDraft() {
  if (desk.sign?.label && desk.sign.draft) save(choiceOf(desk.sign.label));
}

// On a labelled sign the change saves itself; on another it is saved with the class.
export function adjust(side, span) {
  const { sign } = desk, { label } = leading();
  if (!span) return;
  if (!(classes.get(label)?.sides ?? SIDES).includes(side)) return say(`${label} has no ${side} conjoin.`);
  sign.draft = { ...sign.draft, [side]: span };
  showSign();
  saveSoon(keepDraft);
}

export function pick(typed = "") {
  const examplesSoon = afterPause(120);
  openPicker(typed, {
    choose: (name) => decide(choiceOf(name)),
    cancel: showSign,
    consider(name) {
      showSign();
      examplesSoon(async () => {
        const url = address("examples", desk.sheet.id, { class: name });
        const html = considered() === name && (await ask(url).catch(() => ""));
        if (considered() === name) $("examples").innerHTML = html;
      });
    },
  });
  bringForward(desk.sign);
}
