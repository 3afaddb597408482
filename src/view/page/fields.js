/** The fields and the lists of choices. */

import * as api from "./api.js";
import * as camera from "./camera.js";
import { closeDialog } from "./dialogs.js";
import { element, find, focusBoard } from "./dom.js";
import { act, inTurn } from "./editor.js";
import { identify } from "./follow.js";
import { changed, present, settings } from "./state.js";

const rule = find("rule", HTMLInputElement);
const typedIn = (/** @type {string} */ id) => find(id, HTMLTextAreaElement).value.trim();

/**
 * Readies a field to lose the focus, and tells whether the target is one.
 * @param {EventTarget | null} target
 */
export function leaveField(target) {
  // Leaving would apply a rule that is half typed.
  if (target === rule) rule.value = present.frame?.header.rule ?? "";
  return target === rule || target instanceof HTMLTextAreaElement;
}

/**
 * After a choice with the pointer, the keys are the board's again.
 * @param {string} id
 * @param {number} first
 * @param {(value: number) => unknown} choose
 */
function onChoice(id, first, choose) {
  const select = Object.assign(find(id, HTMLSelectElement), { value: String(first) });
  let isByKey = false;
  for (const type of ["keydown", "pointerdown"]) select.addEventListener(type, () => (isByKey = type === "keydown"));
  select.addEventListener("change", () => {
    choose(Number(select.value));
    if (!isByKey) focusBoard();
    changed();
  });
}

/**
 * @param {string} id
 * @param {() => unknown} submit
 * @param {{ answersInPanel?: boolean }} [how] Otherwise it answers on the board, which a dialog would hide.
 */
function onSubmit(id, submit, { answersInPanel = false } = {}) {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    if (!answersInPanel) closeDialog();
    focusBoard();
    submit();
  });
}

/**
 * Makes a field show all the digits of its number, and Enter submit that.
 * @param {HTMLTextAreaElement} field
 */
function bindNumber(field) {
  const grow = () => {
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
  };
  field.addEventListener("input", grow);
  new ResizeObserver(() => requestAnimationFrame(grow)).observe(element("panel"));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    field.form?.requestSubmit();
  });
}

async function goToCell() {
  const [x, y] = await Promise.all(["to-x", "to-y"].map((id) => api.number(typedIn(id) || "0")));
  settings.drift = null;
  return void camera.goTo({ x, y });
}

export function bindFields() {
  rule.addEventListener("change", () => {
    const text = rule.value.trim();
    if (text && text !== present.frame?.header.rule) act({ rule: text });
  });
  rule.addEventListener("blur", changed);
  for (const field of document.querySelectorAll("textarea")) bindNumber(field);
  onSubmit("rule-form", changed);
  onSubmit("generation-form", () => act({ run: { to: typedIn("to-generation") } }));
  onSubmit("place-form", () => inTurn(goToCell));
  onSubmit("search-form", identify, { answersInPanel: true });
  onChoice("ink", settings.ink, (ink) => Object.assign(settings, { ink, tool: "pencil" }));
  onChoice("density", settings.density, (density) => Object.assign(settings, { density }));
  onChoice("seconds", settings.seconds, (seconds) => Object.assign(settings, { seconds }));
}
