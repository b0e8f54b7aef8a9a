// Undo. The steps last as long as the tab, through reloads, and hold no text.
import { add, discard, refused } from "./outbox.js";
import { $ } from "./page.js";

const KEY = `conjoin.undo.${$("outbox").dataset.owner}`;
const DEPTH = 200;
const steps = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
const store = () => sessionStorage.setItem(KEY, JSON.stringify(steps.slice(-DEPTH)));

export function perform(fields) {
  const { comment: _, ...change } = add(fields);
  steps.push({ ...change, latest: change.id });
  store();
}

// Reverses the last step, and returns it.
export function undo() {
  const step = steps.pop();
  if (!step) return;
  const { id, kind, vignette, sign, start, before, label, left, right } = step;
  const unsaved = refused().find((change) => change.id === id);
  if (unsaved) discard(unsaved);
  else if (kind !== "label") add({ kind: `un${kind}`, vignette, sign, start });
  else {
    const reversal = { kind: "undo", undoes: id, seen: step.latest, ...before, before: { label, left, right } };
    const { id: latest } = add({ vignette, sign, start, ...reversal });
    const earlier = steps.findLast((each) => each.kind === "label" && each.sign === sign);
    if (earlier?.latest === step.seen) earlier.latest = latest;
  }
  store();
  return step;
}
