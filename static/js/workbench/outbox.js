// Changes wait here, in order, until the server has them. Each has a key of its own in localStorage, so tabs
// never overwrite each other's, and any tab may send them: the server ignores what it already has.
// They hold offsets and class names, and no text but a flag's comment.
import { $, ask } from "./page.js";

const { owner, save } = $("outbox").dataset;
const PREFIX = `conjoin.outbox.${owner}.`;
const BATCH = 25;
const PATIENCE = 4; // server errors in a row, before a change is set aside so that the rest can go
const unstored = new Map(); // what a full localStorage would not take
let sending = false, failures = 0, retry;

export const outbox = Object.assign(new EventTarget(), { trouble: null });
const announce = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));
const keyOf = (change) => PREFIX + change.id;

function all() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && !unstored.has(key));
  const stored = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
  return [...stored, ...unstored.values()].sort((a, b) => a.order - b.order);
}

export const waiting = () => all().filter((change) => !change.refused);
export const refused = () => all().filter((change) => change.refused);

function keep(change) {
  try {
    localStorage.setItem(keyOf(change), JSON.stringify(change));
  } catch {
    unstored.set(keyOf(change), change);
  }
}

export function discard(change) {
  localStorage.removeItem(keyOf(change));
  unstored.delete(keyOf(change));
  announce("change");
}

// crypto.randomUUID needs HTTPS, which a ward's own network may lack.
const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

export function add(fields) {
  const change = { id: newId(), ...fields, order: Math.max(Date.now(), (all().at(-1)?.order ?? 0) + 1) };
  keep(change);
  announce("added", change);
  announce("change");
  if (!outbox.trouble) send();
  return change;
}

export function sendAgain({ refused: _, current, ...change }) {
  add(current ? { ...change, seen: current.seen } : change);
}

const deliver = (changes, keepalive) => ask(save, { body: JSON.stringify({ owner, changes }), keepalive });

function settle(change, result) {
  if (!result.refused) return discard(change);
  if (!waiting().some(({ id }) => id === change.id)) return; // another tab has dealt with it
  keep({ ...change, ...result });
}

async function send() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  for (let batch; (batch = waiting().slice(0, failures ? 1 : BATCH)).length; announce("change")) {
    try {
      const { results } = await deliver(batch);
      batch.forEach((change, n) => settle(change, results[n]));
      [failures, outbox.trouble] = [0, null];
    } catch (failure) {
      if ([400, 413, 500].includes(failure.status) && ++failures >= PATIENCE) {
        settle(batch[0], { refused: failure.message });
        failures = 0;
        continue;
      }
      outbox.trouble = failure;
      retry = setTimeout(send, 2000);
      break;
    }
  }
  if (!waiting().length) outbox.trouble = null;
  sending = false;
  announce("change");
}

addEventListener("online", send);
addEventListener("pageshow", send);
addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(PREFIX)) return;
  announce("change");
  if (!sending) {
    clearTimeout(retry);
    retry = setTimeout(send, 2000); // in case that tab closes first
  }
});
addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
addEventListener("pagehide", () => {
  announce("leaving");
  if (waiting().length) deliver(waiting().slice(0, 100), true).catch(() => {}); // they stay here until confirmed
});
send();
