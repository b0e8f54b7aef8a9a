// The adjudication queue by keyboard: a key works the control whose aria-keyshortcuts names it.
"use strict";

document.addEventListener("keydown", (event) => {
  // A held key must not decide signs that have not been read.
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.repeat) return;
  const field = event.target.closest("select, textarea");
  if (field) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    field.blur();
    if (event.key === "Enter" && field.id === "other") document.getElementById("decide-other").click();
    return;
  }
  const control = document.querySelector(`#queue [aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("select, textarea")) control.focus();
  else control.click();
});
