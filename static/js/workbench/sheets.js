// The vignettes in hand: the open one, those fetched ahead, and recent ones, all with unsent changes shown on them.
import { outbox, refused, waiting } from "./outbox.js";
import { address, ask, data, post } from "./page.js";

const SIGNS_AHEAD = 10, SHEETS_AHEAD = 3, REMEMBERED = 20;
const known = new Map();
const queue = { queue: data.queue };
let fetching = null, exhausted = false;

export const ahead = [];
export const signOf = (change) => known.get(change.vignette)?.signs.find(({ id }) => id === change.sign);

function apply(change) {
  const sheet = known.get(change.vignette), sign = signOf(change);
  if (!sign) return;
  const flags = sheet.flags[sign.id] ?? [];
  if (change.kind === "flag") sheet.flags[sign.id] = [...flags, { comment: change.comment, own: true }];
  else if (change.kind === "unflag") sheet.flags[sign.id] = flags.filter(({ own }) => !own);
  else {
    Object.assign(sign, { label: change.label, left: change.left, right: change.right, seen: change.id });
    if (!change.label) sheet.todo.add(sign);
    else if (data.queue !== "flagged") sheet.todo.delete(sign);
  }
}

// Shows what the server holds in place of each label that it refused. Says whether there was any.
export function takeBackRefused() {
  const shown = refused().reverse().filter((change) => signOf(change)?.seen === change.id);
  for (const change of shown) Object.assign(signOf(change), change.current ?? { ...change.before, seen: change.seen });
  return shown.length > 0;
}

export function adopt(sheet, changes = waiting()) {
  const byId = new Map(sheet.signs.map((sign) => [sign.id, sign]));
  sheet.todo = new Set(sheet.due.map((id) => byId.get(id)));
  sheet.awaited = !sheet.blind;
  known.delete(sheet.id);
  known.set(sheet.id, sheet);
  if (known.size > REMEMBERED) known.delete(known.keys().next().value);
  changes.filter((change) => change.vignette === sheet.id).forEach(apply);
  return sheet;
}

// The server may read a sheet before it saves a change, and yet confirm the change first.
export async function sheetFor(id) {
  if (known.has(id)) return known.get(id);
  const changes = waiting(), note = ({ detail }) => changes.push(detail);
  outbox.addEventListener("added", note);
  const sheet = await ask(address("workbench", id, queue)).finally(() => outbox.removeEventListener("added", note));
  const failed = new Set(refused().map((change) => change.id));
  return known.get(id) ?? adopt(sheet, changes.filter((change) => !failed.has(change.id)));
}

// Stored suggestions may be missing, or an earlier model's.
export async function freshen(sheet) {
  if (sheet.blind) return;
  sheet.suggestions = await post(address("suggestions", sheet.id)).catch(() => sheet.suggestions);
  sheet.awaited = false;
}

async function fetchOne(open) {
  const held = new Set([open.id, ...ahead.map(({ id }) => id), ...waiting().map(({ vignette }) => vignette)]);
  const fields = [...Object.entries(queue), ...[...held].slice(0, 200).map((id) => ["held", id])];
  const { sheet } = await post(address("following", (ahead.at(-1) ?? open).id), fields);
  exhausted = !sheet;
  if (!sheet || ahead.some(({ id }) => id === sheet.id)) return;
  ahead.push(adopt(sheet));
  sheet.fresh = freshen(sheet);
}

// Resolves once one more vignette is ahead, or the queue is known to be empty.
export const fetchNext = (open) => (fetching ??= fetchOne(open).finally(() => (fetching = null)));

export async function stockUp(open) {
  const short = () => ahead.length < SHEETS_AHEAD && ahead.reduce((sum, { todo }) => sum + todo.size, 0) < SIGNS_AHEAD;
  exhausted = false;
  while (!exhausted && short()) await fetchNext(open());
}

outbox.addEventListener("added", ({ detail }) => apply(detail));
