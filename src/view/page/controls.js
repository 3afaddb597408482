/** Ties the buttons, the keys and the fields to what they do. */

import * as api from "./api.js";
import * as camera from "./camera.js";
import { COMMANDS, GROUPS } from "./commands.js";
import { ARROWS, pressArrow } from "./cursor.js";
import { element, find, make } from "./dom.js";
import { act, inTurn } from "./editor.js";
import { complain } from "./messages.js";
import { isDragging } from "./pointer.js";
import { changed, onChange, present, settings } from "./state.js";

/** @import { Command } from "./commands.js" */

const openMenu = () => document.querySelector("details[open]");

function closeMenu() {
  openMenu()?.removeAttribute("open");
  camera.canvas.focus({ preventScroll: true });
}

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
  button.addEventListener("click", (event) => {
    // After a click, Space should play and not press this again. From the keyboard, the focus stays.
    if (event.detail > 0 || openMenu()) closeMenu();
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
  return isIn("input, select, dialog") || openMenu() !== null || pressesButton || copiesText || key === "Ctrl+V";
}

/** @param {KeyboardEvent} event */
function hear(event) {
  const key = nameOf(event);
  if (key === "Escape" && (openMenu() || event.target instanceof HTMLInputElement)) {
    // Leaving the field would apply a rule that is half typed.
    find("rule", HTMLInputElement).value = present.frame?.header.rule ?? "";
    return closeMenu();
  }
  if (belongsToBrowser(event.target, key) || isDragging()) return;
  const command = Object.values(COMMANDS).find(({ keys }) => keys?.includes(key));
  if (command) run(command);
  else if (key in ARROWS) pressArrow(ARROWS[key], event.shiftKey);
  else return;
  event.preventDefault();
  changed();
}

function listKeys() {
  for (const [heading, commands] of Object.entries(GROUPS)) {
    const rows = Object.values(commands).flatMap(({ label, keys }) =>
      keys ? [make("dt", make("kbd", keys[0])), make("dd", label)] : [],
    );
    element("keys").append(make("section", make("h3", heading), make("dl", ...rows)));
  }
}

async function offerExamples() {
  for (const { id, name, description } of await api.builtins()) {
    const button = Object.assign(make("button", name), { type: "button", title: description });
    button.addEventListener("click", () => {
      closeMenu();
      act({ builtin: id });
    });
    element("examples").append(button);
  }
}

/**
 * After a choice with the pointer, the keys are the board's again.
 * @param {HTMLSelectElement} select
 * @param {(value: number) => unknown} choose
 */
function onChoice(select, choose) {
  let isByKey = false;
  for (const type of ["keydown", "pointerdown"]) select.addEventListener(type, () => (isByKey = type === "keydown"));
  select.addEventListener("change", () => {
    choose(Number(select.value));
    if (!isByKey) camera.canvas.focus();
    changed();
  });
}

/**
 * @param {string} id
 * @param {() => unknown} submit
 */
function onSubmit(id, submit) {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    camera.canvas.focus();
    submit();
  });
}

function bindFields() {
  const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
  const [rule, ink, density] = [input("rule"), find("ink", HTMLSelectElement), find("density", HTMLSelectElement)];
  rule.addEventListener("change", () => {
    const text = rule.value.trim();
    if (text && text !== present.frame?.header.rule) {
      settings.drift = null;
      act({ rule: text });
    }
  });
  rule.addEventListener("blur", changed);
  onSubmit("rule-form", changed);
  onSubmit("generation-form", () => act({ run: { to: input("to-generation").value } }));
  onSubmit("place-form", () =>
    inTurn(async () => {
      const [x, y] = await Promise.all([input("to-x"), input("to-y")].map(({ value }) => api.number(value || "0")));
      settings.drift = null;
      return void camera.goTo({ x, y });
    }),
  );
  onChoice(ink, (ink) => Object.assign(settings, { ink, tool: "pencil" }));
  density.value = String(settings.density);
  onChoice(density, (density) => Object.assign(settings, { density }));
}

export function bindControls() {
  for (const button of document.querySelectorAll("button")) if (button.dataset.command) bind(button);
  document.addEventListener("keydown", hear);
  document.addEventListener("pointerdown", ({ target }) => {
    if (target instanceof Node && openMenu()?.contains(target) === false) closeMenu();
  });
  bindFields();
  listKeys();
  offerExamples().catch(complain);
}
