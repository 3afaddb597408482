/** Opening and closing the dialogs and the menu. On a small screen the panel is in a dialog too. */

import { element, find } from "./dom.js";

const panel = element("panel");
const sheet = find("sheet", HTMLDialogElement);

export const openMenu = () => document.querySelector("details[open]");
export const closeMenu = () => openMenu()?.removeAttribute("open");

export function closeDialog() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {"help" | "examples" | "recovery" | "sheet"} id */
export function openDialog(id) {
  closeDialog();
  find(id, HTMLDialogElement).showModal();
}

/** Brings the panel into view, if the screen has no room for it beside the board. */
export function revealPanel() {
  if (sheet.open || !element("panel-button").checkVisibility()) return;
  sheet.append(panel);
  openDialog("sheet");
}

export function bindDialogs() {
  sheet.addEventListener("close", () => sheet.open || sheet.before(panel));
  addEventListener("resize", () => element("panel-button").checkVisibility() || sheet.close());
  document.addEventListener("pointerdown", ({ target }) => {
    if (target instanceof Node && openMenu()?.contains(target) === false) closeMenu();
  });
  document.addEventListener("click", ({ target, clientX, clientY }) => {
    if (!(target instanceof HTMLDialogElement)) return;
    const { left, right, top, bottom } = target.getBoundingClientRect();
    if (clientX < left || clientX > right || clientY < top || clientY > bottom) target.close();
  });
}
