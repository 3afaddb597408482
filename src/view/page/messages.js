/** Telling the user what happened. */

import { Gone, Stopped } from "./api.js";
import { closeDialog } from "./dialogs.js";
import { element, show, write } from "./dom.js";

/** A note stays for a while, and longer for each of its characters. An error stays until the next action. */
const [NOTE_MS, MS_PER_CHARACTER] = [2500, 60];

const message = element("message");
let timer = 0;

export function dismiss() {
  clearTimeout(timer);
  message.hidden = true;
}

/**
 * @param {string} text
 * @param {"note" | "error"} kind
 */
export function say(text, kind = "note") {
  dismiss();
  // The library's messages are clauses. One that starts with a file's name is left as it is.
  const sentence = text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
  write("message-text", /[.?]$/.test(sentence) ? sentence : `${sentence}.`);
  message.dataset.kind = kind;
  message.hidden = false;
  if (kind === "error") closeDialog();
  if (kind === "note") timer = setTimeout(dismiss, NOTE_MS + MS_PER_CHARACTER * text.length);
}

/** @param {unknown} error */
export function complain(error) {
  if (error instanceof Gone) show("gone", true);
  else if (!(error instanceof Stopped)) say(error instanceof Error ? error.message : String(error), "error");
}
