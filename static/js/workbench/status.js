// Shows what waits in the outbox, and asks what to do with each change that the server refused.
import { discard, outbox, refused, sendAgain, waiting } from "./outbox.js";
import { $, address, button, make } from "./page.js";

const NAMES = { undo: "undo", flag: "flag", unflag: "removal of a flag", skip: "skip", unskip: "undo of a skip" };
let shown = "";

function showState() {
  const count = waiting().length, stuck = refused().length, { trouble } = outbox;
  const state = count ? (trouble ? "stuck" : "sending") : stuck ? "refused" : "saved";
  const words = {
    saved: "saved ✓",
    sending: `sending ${count} …`,
    stuck: `${count} unsent, kept in this browser: ${trouble?.message}. `,
    refused: `${stuck} not saved`,
  };
  if ($("outbox").firstChild?.data === words[state]) return;
  const next = new URLSearchParams({ next: location.pathname + location.search });
  const login = make("a", { href: `${$("outbox").dataset.login}?${next}` }, "Log in again");
  $("outbox").dataset.state = state;
  $("outbox").replaceChildren(words[state], ...(state === "stuck" && trouble.status === 403 ? [login] : []));
}

function refusal(change) {
  const href = address("workbench", change.vignette, change.sign ? { sign: change.start } : {});
  const theirs = change.current && (change.current.label ?? "no label");
  return make("div", { className: "notice error row" },
    make("span", {},
      "Your ", make("a", { href }, NAMES[change.kind] ?? `label ${change.label}`),
      change.comment && ` (“${change.comment}”)`,
      ` was not saved: ${change.refused}${theirs ? ` to ${theirs}` : ""}.`),
    button(theirs ? `Use ${change.label ?? "no label"} instead` : "Try again", () => sendAgain(change)),
    button(theirs ? `Keep ${theirs}` : "Discard", () => discard(change)));
}

function show() {
  showState();
  const changes = refused(), ids = changes.map(({ id }) => id).join();
  if (ids !== shown) $("refusals").replaceChildren(...changes.map(refusal));
  shown = ids;
}

outbox.addEventListener("change", show);
show();
