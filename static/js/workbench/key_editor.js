// The key editor: select words of a sentence, and put them in the slots of its rows.
import { listen } from "./keys.js";
import { $, ask, button, data, make } from "./page.js";
import { draw, onPoint, paint, sentenceAt, slice, wordsIn } from "./text.js";

const SLOTS = { f: "finding", t: "technique", s: "system", l: "location", q: "qualifiers" };
const POLARITIES = ["present", "absent", "uncertain"];
const { sheet, drafts, sections } = data;
let draft, words, row, anchor, caret, saving = Promise.resolve();

const say = (message = "") => ($("said").textContent = message);
const selection = () => [words[Math.min(anchor, caret)][0], words[Math.max(anchor, caret)][1]];
const spansIn = (each, slot) => (slot === "qualifiers" ? each.qualifiers : [each[slot], each.heads?.[slot]].filter(Boolean));
const same = (a, b) => String(a) === String(b);

function cell(each, slot) {
  const spans = spansIn(each, slot).toSorted((a, b) => a[0] - b[0]);
  const text = spans.map((span) => slice(...span)).join(slot === "qualifiers" ? ", " : " ");
  const clear = button("×", () => change(() => fill((row = each), slot, null)), "quiet");
  clear.ariaLabel = `Clear the ${slot}`;
  return make("td", {}, text, text && slot !== "finding" && clear);
}

function rowElement(each) {
  return make("tr", { ariaCurrent: each === row, onclick: () => draft.rows.includes(each) && show((row = each)) },
    ...Object.values(SLOTS).map((slot) => cell(each, slot)),
    make("td", {}, button(each.polarity, () => change(() => turn((row = each))), `badge ${each.polarity === "present" ? "" : "warn"}`)),
    make("td", {}, button("remove", () => change(() => remove((row = each))), "quiet")));
}

function show() {
  const state = (each) => (each.changed ? "unsaved" : each.saved ? "saved" : "draft");
  drafts.forEach((each) => {
    each.node.classList.toggle("open", each === draft);
    each.node.dataset.mark = `${each.section ?? "no section"}${{ unsaved: " · unsaved", saved: " ✓", draft: " ?" }[state(each)]}`;
  });
  $("place").textContent = `${drafts.filter((each) => state(each) === "saved").length} of ${drafts.length} sentences saved`;
  paint("conjoined", ...(row ? Object.values(SLOTS).flatMap((slot) => spansIn(row, slot)) : []));
  paint("caret", selection());
  $("spoken").textContent = slice(...selection());
  document.querySelectorAll("#sections button").forEach((each, n) => (each.ariaPressed = sections[n] === draft.section));
  $("complete").checked = draft.complete;
  $("rows").replaceChildren(...draft.rows.map(rowElement));
  $("template").hidden = !draft.rows.length;
  $("no-rows").hidden = draft.rows.length > 0;
  $("offers").replaceChildren(...Object.entries(draft.offers).map(([name, key]) =>
    button(`Start from ${name}’s key`, () => change(() => (row = Object.assign(draft, structuredClone(key)).rows[0])))));
}

function open(next) {
  if (!next) return;
  [draft, row, anchor, caret] = [next, next.rows[0], 0, 0];
  words = wordsIn(sheet, draft.sentence);
  show();
  draft.node.scrollIntoView({ block: "nearest" });
}

function change(edit) {
  const { section, complete, rows } = draft;
  draft.past.push(structuredClone({ section, complete, rows }));
  say();
  edit();
  draft.changed = true;
  show();
}

function undo() {
  if (!draft.past.length) return say("There is nothing to undo in this sentence.");
  row = Object.assign(draft, draft.past.pop(), { changed: true }).rows[0];
  show();
}

function addRow(fields) {
  draft.rows.splice(draft.rows.indexOf(row) + 1, 0, (row = fields));
  draft.section = "examination";
}

const newRow = () => addRow({ finding: selection(), qualifiers: [], polarity: "present" });
const turn = (each) => (each.polarity = POLARITIES[(POLARITIES.indexOf(each.polarity) + 1) % POLARITIES.length]);

function remove(each) {
  const at = draft.rows.indexOf(each);
  draft.rows.splice(at, 1);
  row = draft.rows[at] ?? draft.rows.at(-1);
}

// Giving a slot the words that it has takes them out again.
function fill(each, slot, span) {
  delete each.heads?.[slot];
  if (slot === "finding") each.finding = span;
  else if (slot !== "qualifiers") each[slot] = same(each[slot], span) ? null : span;
  else if (!span) each.qualifiers = [];
  else {
    const apart = each.qualifiers.filter(([start, end]) => end <= span[0] || span[1] <= start);
    each.qualifiers = each.qualifiers.some((old) => same(old, span)) ? apart : [...apart, span];
  }
}

function move(by, extend) {
  caret = Math.max(0, Math.min(caret + by, words.length - 1));
  if (!extend) anchor = caret;
  show();
}

const neighbour = (by) => drafts[drafts.indexOf(draft) + by];

// Moves on at once. A key that fails stays on the page, marked, and is named until it is saved.
function save() {
  if (!draft.section) return say("Choose a section first: press its number.");
  const sent = draft, edits = sent.past.length;
  const key = structuredClone({ sentence: sent.sentence, section: sent.section, complete: sent.complete, rows: sent.rows });
  if (sent.changed || !sent.saved) {
    sent.changed = true;
    saving = saving.then(async () => {
      try {
        Object.assign(sent, await ask(location.pathname, { body: JSON.stringify({ ...key, seen: sent.seen }) }));
        Object.assign(sent, { saved: true, changed: sent.past.length !== edits, fault: null });
      } catch (failure) {
        sent.fault = `Sentence ${drafts.indexOf(sent) + 1} was not saved: ${failure.message}. `;
      }
      $("refusals").replaceChildren(...drafts.filter(({ fault }) => fault).map((each) =>
        make("p", { className: "notice error" }, each.fault, button("Go to it", () => open(each), "link"))));
      show();
    });
  }
  say(neighbour(1) ? "" : "That was the last sentence.");
  open(neighbour(1) ?? draft);
}

const onRow = (edit) => () => (row ? change(() => edit(row)) : say("Select a finding’s words and press n to start a row."));
const stepRow = (by) => () => show((row = draft.rows[draft.rows.indexOf(row) + by] ?? row));
const COMMANDS = {
  ...Object.fromEntries(Object.entries(SLOTS).map(([key, slot]) => [key, onRow((each) => fill(each, slot, selection()))])),
  ...Object.fromEntries(sections.map((section, n) => [n + 1, () => change(() => (draft.section = section))])),
  f: () => change(() => (row ? fill(row, "finding", selection()) : newRow())),
  n: () => change(newRow),
  d: onRow((each) => addRow(structuredClone(each))),
  p: onRow(turn),
  x: onRow(remove),
  c: () => change(() => (draft.complete = !draft.complete)),
  u: undo,
  Enter: save,
  ArrowLeft: () => move(-1),
  ArrowRight: () => move(1),
  "Shift+ArrowLeft": () => move(-1, true),
  "Shift+ArrowRight": () => move(1, true),
  ArrowUp: stepRow(-1),
  ArrowDown: stepRow(1),
  "Shift+ArrowUp": () => open(neighbour(-1)),
  "Shift+ArrowDown": () => open(neighbour(1)),
};

draw(sheet);
document.querySelectorAll(".sentence").forEach((node, n) => Object.assign(drafts[n], { node, sentence: sheet.sentences[n], past: [] }));
listen(() => COMMANDS);
onPoint(() => sheet, ([start, end], _, { shiftKey }) => {
  const pointed = drafts[sheet.sentences.indexOf(sentenceAt(sheet, start))];
  if (pointed !== draft) open(pointed);
  if (!shiftKey) anchor = words.findIndex((word) => word[0] === start);
  caret = words.findLastIndex((word) => word[1] <= end);
  show();
});
$("complete").addEventListener("change", ({ target }) => COMMANDS.c(target.blur()));
addEventListener("beforeunload", (event) => drafts.some(({ changed }) => changed) && event.preventDefault());

const wanted = sentenceAt(sheet, Number(new URLSearchParams(location.search).get("at") ?? NaN));
open(drafts[sheet.sentences.indexOf(wanted)] ?? drafts.find(({ saved }) => !saved) ?? drafts[0]);
