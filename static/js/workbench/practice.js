// The practice round: the workbench's keys, with the answer after each sign.
import { excerpt, showChoices, usualFor } from "./choices.js";
import { listen } from "./keys.js";
import { $, classes, data, make } from "./page.js";
import { describe, openPicker, startsAClass } from "./picker.js";
import { bringForward, draw, paint } from "./text.js";

const { questions } = data, missed = [];
let at = -1, commands;

function pose() {
  const [sign] = questions[++at].signs;
  const choices = usualFor(sign).map((label, n) => ({ label, key: `${n + 1}` }));
  const type = (typed = "") => openPicker(typed, { choose: judge });
  $("place").textContent = `sign ${at + 1} of ${questions.length}`;
  $("feedback").replaceChildren();
  $("onward").hidden = true;
  draw(questions[at]);
  bringForward(sign);
  showChoices(sign, choices, { choose: ({ label }) => judge(label) });
  const digits = Object.fromEntries(choices.map(({ key, label }) => [key, () => judge(label)]));
  commands = { ...digits, "/": () => type(), type, starts: startsAClass };
}

function judge(given) {
  const { answer, signs: [sign] } = questions[at], right = given === answer.label;
  const verdict = right ? `✓ Yes: ${given}.` : `✗ It is ${answer.label}, not ${given}.`;
  if (!right) missed.push([excerpt(sign, answer), answer.label, given]);
  sign.node.dataset.label = answer.label;
  paint("conjoined", answer.left, answer.right);
  showChoices(sign, [], {});
  $("feedback").replaceChildren(
    make("p", { className: `notice ${right ? "success" : "error"}` }, verdict),
    ...[...new Set([answer.label, given])].flatMap((name) => describe(classes.get(name))));
  $("onward").hidden = false;
  commands = { Enter: at + 1 < questions.length ? pose : finish };
}

function finish() {
  commands = {};
  $("round").hidden = true;
  $("result").hidden = false;
  $("score").textContent = `You got ${questions.length - missed.length} of ${questions.length}`;
  $("missed").hidden = !missed.length;
  $("missed").tBodies[0].append(...missed.map((cells) => make("tr", {}, ...cells.map((text) => make("td", {}, text)))));
  $("begin").focus();
}

listen(() => commands);
pose();
