// Turns keys and the buttons that name them into commands.
import { $ } from "./page.js";

const NEXT_LETTER = 300; // milliseconds in which a command's letter can still turn out to start a word

// `commands()` gives the commands that hold now, by key. Its `type(text)` takes every other letter, and its
// `starts(letters)` says whether two letters are the start of something to type.
export function listen(commands) {
  let held;

  function release() {
    const letter = held?.letter;
    clearTimeout(held?.timer);
    held = null;
    commands()[letter]?.();
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event, chord = event.ctrlKey || event.metaKey;
    const typing = (element) => element.matches("input[type=text], textarea, select, dialog *");
    const pressing = ["Enter", " "].includes(key) && target.matches("a, button, summary, input");
    if (typing(target) || pressing || key === "Shift" || (event.altKey && !event.getModifierState("AltGraph"))) return;
    const letter = !chord && /^\p{L}$/u.test(key);
    if (held && letter && commands().starts(held.letter + key)) {
      event.preventDefault();
      const typed = held.letter + key;
      clearTimeout(held.timer);
      held = null;
      return commands().type(typed);
    }
    if (held) release();
    if (typing(document.activeElement)) return;
    const now = commands();
    const name = chord && !event.altKey ? `Ctrl+${key}` : event.shiftKey && key.length > 1 ? `Shift+${key}` : key;
    const command = name === "?" ? () => $("keys")?.showModal() : now[name] ?? (letter && now.type?.bind(null, key));
    if (!command) return;
    event.preventDefault();
    if (event.repeat && !key.startsWith("Arrow")) return; // a held key must not decide what nobody has read
    if (letter && now[name] && now.type) held = { letter: key, timer: setTimeout(release, NEXT_LETTER) };
    else command();
  });

  document.addEventListener("click", ({ target }) => {
    const key = target.closest("[data-key]")?.dataset.key;
    if (key === "?") $("keys").showModal();
    else if (key) commands()[key]?.();
  });
  // A click leaves the focus where it was, or else Enter would press that button again.
  $("main").addEventListener("mousedown", (event) => {
    if (event.target.closest("button, [role=option]") && !event.target.closest("dialog")) event.preventDefault();
  });
}
