/** Ties the buttons and the keys to what they do. */

import { COMMANDS, GROUPS } from "./commands.js";
import { ARROWS, pressArrow } from "./cursor.js";
import { closeMenu, openMenu } from "./dialogs.js";
import { element, focusBoard, make } from "./dom.js";
import { leaveField } from "./fields.js";
import { isDragging } from "./pointer.js";
import { changed, onChange } from "./state.js";

/** @import { Command } from "./commands.js" */

/** @param {Command} command */
function run(command) {
  if (command.isEnabled?.() ?? true) command.run();
  changed();
}

/** @param {HTMLButtonElement} button */
function bind(button) {
  const command = COMMANDS[button.dataset.command ?? ""];
  button.title = command.keys ? `${command.label} (${command.keys[0]})` : command.label;
  if (!button.textContent?.trim()) button.ariaLabel = command.label;
  button.addEventListener("click", () => {
    if (openMenu()) {
      closeMenu();
      focusBoard();
    }
    run(command);
  });
  onChange(() => {
    button.disabled = !(command.isEnabled?.() ?? true);
    if (command.isOn) button.ariaPressed = String(command.isOn());
  });
}

/**
 * Such as "Ctrl+Shift+Z". Shift is named only with a letter, since it is part of typing any other character.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  const name = key === " " ? "Space" : isLetter ? key.toUpperCase() : key;
  // Some layouts type brackets with Alt or AltGr, which is Ctrl and Alt together.
  const isTyped = altKey && !isLetter && key.length === 1;
  const held = isTyped ? [] : [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && isLetter && "Shift"];
  return [...held, name].filter(Boolean).join("+");
}

/**
 * @param {EventTarget | null} target
 * @param {string} key
 */
function belongsToBrowser(target, key) {
  const isIn = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector) !== null;
  const pressesButton = (key === "Space" || key === "Enter") && isIn("button, summary");
  const copiesText = key === "Ctrl+C" && String(getSelection()) !== "";
  // Pasting comes as an event of its own, which needs no permission.
  return (
    isIn("input, textarea, select, dialog") || openMenu() !== null || pressesButton || copiesText || key === "Ctrl+V"
  );
}

/** @param {KeyboardEvent} event */
function hear(event) {
  const key = nameOf(event);
  if (key === "Escape" && (leaveField(event.target) || openMenu())) {
    closeMenu();
    return focusBoard();
  }
  if (belongsToBrowser(event.target, key) || isDragging()) return;
  const command = Object.values(COMMANDS).find(({ keys }) => keys?.includes(key));
  if (!command && !(key in ARROWS)) return;
  // Whoever uses the board's keys wants Enter and Space to be the board's too.
  focusBoard();
  if (command) run(command);
  else pressArrow(ARROWS[key], event.shiftKey);
  event.preventDefault();
  changed();
}

/**
 * After a click, Space should play and not press that button again. From the keyboard, the focus stays.
 * @param {MouseEvent} event
 */
function releaseFocus({ target, detail }) {
  if (detail > 0 && target instanceof Element && target.closest("button, summary")) focusBoard();
}

function listKeys() {
  for (const [heading, commands] of Object.entries(GROUPS)) {
    const rows = Object.values(commands).flatMap(({ label, keys }) =>
      keys ? [make("dt", make("kbd", keys[0])), make("dd", label)] : [],
    );
    element("keys").append(make("section", make("h3", heading), make("dl", ...rows)));
  }
}

export function bindControls() {
  for (const button of document.querySelectorAll("button")) if (button.dataset.command) bind(button);
  document.addEventListener("keydown", hear);
  // It comes before the button's own work, so that a dialog gives the focus back to the board.
  document.addEventListener("click", releaseFocus, { capture: true });
  listKeys();
}
