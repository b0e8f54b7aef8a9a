// Mending sentence breaks: a caret goes from word to word, and Enter puts a break before it or takes one away.
import { address, post } from "./page.js";
import { paint, sentenceAt } from "./text.js";

// Returns the commands that hold meanwhile.
export function startMending(sheet, from, { redraw, say, done }) {
  let at = sheet.words.findIndex(([start]) => start === sentenceAt(sheet, from)[0]);

  function move(to) {
    at = Math.max(0, Math.min(to, sheet.words.length - 1));
    paint("caret", sheet.words[at]).scrollIntoView({ block: "nearest" });
  }

  async function toggle() {
    const [start] = sheet.words[at], wanted = sentenceAt(sheet, start)[0] !== start;
    try {
      Object.assign(sheet, await post(address("mend", sheet.id), { at: start, wanted }));
      sheet.signs.forEach((sign) => delete sign.found);
      say(wanted ? "A sentence now starts there." : "The two sentences are now one.");
      redraw(() => move(at));
    } catch (failure) {
      say(`Nothing was changed: ${failure.message}.`);
    }
  }

  const jump = (by) => {
    const sentence = sheet.sentences[sheet.sentences.indexOf(sentenceAt(sheet, sheet.words[at][0])) + by];
    if (sentence) move(sheet.words.findIndex(([start]) => start === sentence[0]));
  };
  const leave = () => done(paint("caret"));
  move(at);
  return {
    ArrowLeft: () => move(at - 1),
    ArrowRight: () => move(at + 1),
    ArrowUp: () => jump(-1),
    ArrowDown: () => jump(1),
    Enter: toggle,
    Escape: leave,
    "|": leave,
    point([start]) {
      move(sheet.words.findIndex((word) => word[0] === start));
      toggle();
    },
  };
}
