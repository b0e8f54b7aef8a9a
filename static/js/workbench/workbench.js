// The workbench: moving through signs and vignettes, and the commands.
import { pointedAt, stretched } from "./conjoins.js";
import { adjust, decide, desk, focus, keepDraft, leading, pick, place, say, showSign } from "./desk.js";
import { perform, undo } from "./history.js";
import { listen } from "./keys.js";
import { startMending } from "./mending.js";
import { add, outbox } from "./outbox.js";
import { $, address, data } from "./page.js";
import { closePicker, startsAClass } from "./picker.js";
import { adopt, ahead, fetchNext, freshen, sheetFor, stockUp, takeBackRefused } from "./sheets.js";
import "./status.js";
import { draw, onPoint } from "./text.js";

let mending = null; // its commands, while sentence breaks are being mended
let pause = null; // why no sign is open: "finished" or "fetching"

function rest(reason) {
  pause = reason;
  for (const name of ["finished", "fetching"]) $(name).hidden = name !== reason;
}

function goTo(sign) {
  closePicker();
  rest(null);
  focus(sign ?? null);
}

function open(sheet, start) {
  keepDraft();
  Object.assign(desk, { sheet, sign: null, last: null });
  draw(sheet);
  $("place").textContent = `vignette ${sheet.number.toLocaleString("en")} of ${sheet.total.toLocaleString("en")}`;
  $("place").title = sheet.name;
  $("blind").hidden = !sheet.blind;
  history.replaceState(null, "", address("workbench", sheet.id, { queue: data.queue }));
  goTo(sheet.signs.find((sign) => sign.start === start) ?? [...sheet.todo][0] ?? sheet.signs[0]);
  if (!sheet.signs.length) say("This vignette has no signs. Press > for the next.");
  const fresh = Object.keys(sheet.suggestions).length ? freshen(sheet) : sheet.fresh ?? freshen(sheet);
  fresh.then(() => sheet === desk.sheet && showSign());
  if (sheet.todo.size) stockUp(() => desk.sheet).catch(() => {}); // it is tried again when a vignette is needed
}

async function nextVignette() {
  const { sheet } = desk;
  if (!ahead.length) {
    goTo(null);
    rest("fetching");
    const failed = await fetchNext(sheet).catch(() => true);
    if (pause !== "fetching" || sheet !== desk.sheet) return;
    if (failed) return setTimeout(() => pause === "fetching" && nextVignette(), 2000);
  }
  if (ahead.length) open(ahead.shift());
  else rest("finished");
}

// After a decision: the next sign that is due, or else the next vignette once there has been any to do.
desk.onDecided = () => {
  const { sheet, sign } = desk, due = [...sheet.todo].filter((each) => each !== sign);
  const order = (each) => (data.queue === "uncertain" ? sheet.due.indexOf(each.id) : each.start);
  sheet.todo.delete(sign);
  due.sort((a, b) => order(a) - order(b));
  const following = !sheet.due.length && sheet.signs[sheet.signs.indexOf(sign) + 1];
  const next = due.find((each) => order(each) > order(sign)) ?? due[0] ?? following;
  say();
  if (next) goTo(next);
  else nextVignette();
};

function step(by) {
  const { signs } = desk.sheet;
  goTo(desk.sign ? signs[signs.indexOf(desk.sign) + by] ?? desk.sign : signs.at(-1));
}

function skip() {
  keepDraft();
  if (desk.sheet.todo.size && data.queue !== "flagged") {
    perform({ kind: "skip", vignette: desk.sheet.id });
    say("Skipped: it goes to someone else. Press u to take it back.");
  }
  nextVignette();
}

async function takeBack() {
  if (desk.sign?.draft) {
    delete desk.sign.draft;
    return showSign();
  }
  const step = undo();
  if (!step) return say("There is nothing to undo.");
  say(`Undid ${step.label ?? `the ${step.kind}`}.`);
  const sheet = await sheetFor(step.vignette).catch(() => desk.sheet);
  if (sheet === desk.sheet) return goTo(sheet.signs.find(({ id }) => id === step.sign) ?? [...sheet.todo][0]);
  if (desk.sheet.todo.size) ahead.unshift(desk.sheet);
  if (ahead.includes(sheet)) ahead.splice(ahead.indexOf(sheet), 1);
  open(sheet, step.start);
}

function flag() {
  const where = place(), dialog = $("flag");
  $("comment").value = "";
  $("unflag").hidden = !desk.sheet.flags[where.sign]?.some(({ own }) => own);
  dialog.querySelector("form").onsubmit = ({ submitter }) => {
    if (submitter.value === "flag") perform({ kind: "flag", ...where, comment: $("comment").value.toWellFormed() });
    if (submitter.value === "unflag") add({ kind: "unflag", ...where });
    showSign();
  };
  dialog.showModal();
}

function mend() {
  const { sheet, sign } = desk;
  const show = (on) => ($("mending").hidden = !$("workbench").classList.toggle("mending", on));
  goTo(null);
  show(true);
  mending = startMending(sheet, sign?.start ?? sheet.offset, {
    say,
    redraw(then) {
      if (sheet !== desk.sheet) return;
      draw(sheet);
      focus(desk.sign);
      if (mending) then();
    },
    done() {
      mending = null;
      show(false);
      goTo(sign ?? sheet.signs[0]);
      freshen(sheet).then(showSign);
    },
  });
}

const stretch = (side, by) => () => adjust(side, stretched(desk.sheet, desk.sign, side, leading()[side], by));
const press = (key) => () => decide(desk.choices.find((choice) => choice.key === key));
const ANYWHERE = {
  u: takeBack,
  "Ctrl+z": takeBack,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ">": skip,
  "|": mend,
  "=": () => $("key-link").click(),
};
const ON_A_SIGN = {
  ...ANYWHERE,
  ...Object.fromEntries([..."23456789"].map((digit) => [digit, press(digit)])),
  1: () => press(desk.choices.some(({ key }) => key === "1") ? "1" : "⏎")(),
  Enter: press("⏎"),
  "Shift+ArrowUp": stretch("left", 1),
  "Shift+ArrowDown": stretch("left", -1),
  "Shift+ArrowRight": stretch("right", 1),
  "Shift+ArrowLeft": stretch("right", -1),
  f: flag,
  "/": () => pick(),
  type: pick,
  starts: startsAClass,
};

listen(() => mending ?? (desk.sign ? ON_A_SIGN : ANYWHERE));
onPoint(() => desk.sheet, (span, dragged, event) => {
  if (mending) return mending.point(span);
  const sign = !dragged && desk.sheet.signs.find(({ node }) => node.contains(event.target));
  if (sign) return goTo(sign);
  const [side, conjoin] = desk.sign ? pointedAt(desk.sheet, desk.sign, span, dragged) : [];
  adjust(side, conjoin);
});
$("comment").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("send-flag").click();
});
outbox.addEventListener("leaving", keepDraft);
outbox.addEventListener("change", () => takeBackRefused() && showSign());
$("refusals").addEventListener("click", showSign);

const start = new URLSearchParams(location.search).get("sign");
open(adopt(data.sheet), start && Number(start));
