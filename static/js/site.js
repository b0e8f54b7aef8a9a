// What every page shares: no failed request passes in silence, and linked words light up together.
"use strict";

function notify(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: text });
  document.getElementById("notices").replaceChildren(notice);
}

document.addEventListener("htmx:sendError", () => notify("The server cannot be reached. Check your connection."));
document.addEventListener("htmx:responseError", (event) => {
  notify(`That did not work (${event.detail.xhr.status}). Reload the page and try again.`);
});
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname === "/login/") {
    event.detail.shouldSwap = false;
    notify("Your login has expired. Reload the page to log in again.");
  }
});

// Within a [data-linked] region, pointing at an element with data-spans="0-4 9-12" lights each element
// whose data-at="start-end" overlaps one of those spans of the original text.
function light(source) {
  document.querySelectorAll(".lit").forEach((element) => element.classList.remove("lit"));
  const region = source?.closest("[data-linked]");
  if (!region) return;
  const spanOf = (text) => text.split("-").map(Number);
  const spans = source.dataset.spans.split(" ").map(spanOf);
  for (const element of region.querySelectorAll("[data-at]")) {
    const [start, end] = spanOf(element.dataset.at);
    if (spans.some(([from, to]) => start < to && from < end)) element.classList.add("lit");
  }
}

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, (event) => light(event.target.closest?.("[data-spans]")));
}
