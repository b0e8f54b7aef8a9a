// Keeps the preview on the open sign. It waits for the outbox and for a pause, so it never delays a label.
import { outbox, waiting } from "./outbox.js";
import { $, address, afterPause } from "./page.js";

const pane = $("preview"), soon = afterPause(120);
let url, shown;

const refresh = () => soon(() => url && !waiting().length && htmx.trigger(pane, "follow"));

export function follow(sheet, sign, last) {
  url = address("preview", sheet.id, { sign: sign?.start ?? sheet.offset, ...(last && { last: last.start }) });
  if (shown !== sheet.id) pane.replaceChildren(); // one patient's findings never stand beside another's text
  shown = sheet.id;
  pane.ariaBusy = true;
  refresh();
}

pane.addEventListener("htmx:configRequest", ({ detail }) => (detail.path = url));
pane.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap &&= detail.xhr.responseURL.endsWith(url)));
pane.addEventListener("htmx:afterSwap", () => (pane.ariaBusy = waiting().length > 0));
// The outbox already says that the server cannot be reached.
pane.addEventListener("htmx:sendError", (event) => event.stopPropagation());
outbox.addEventListener("change", refresh);
