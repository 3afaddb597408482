/** The board from the keyboard: the arrow keys pan, move a cursor or move the selection, and Enter draws. */

import * as camera from "./camera.js";
import { changeSelection, stroke } from "./editor.js";
import { areaBetween, areaOfCell, overlap } from "./numbers.js";
import { present, settings } from "./state.js";

/** @import { Cell } from "./types.js" */

/** @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In CSS pixels. */
const PAN = 64;

/** The corner from which Shift and the arrows select. @type {Cell | null} */
let anchor = null;

/**
 * @param {[number, number]} arrow
 * @param {boolean} selects
 */
export function pressArrow([across, down], selects) {
  if (settings.tool === "hand" && !selects) {
    return camera.pan(-across * PAN * devicePixelRatio, -down * PAN * devicePixelRatio);
  }
  const by = { x: BigInt(across) << BigInt(camera.level()), y: BigInt(down) << BigInt(camera.level()) };
  if (settings.tool === "select" && settings.selection && !selects) {
    anchor = null;
    return void changeSelection((area) => ({ move: { area, by } }));
  }
  const from = camera.cursorInView();
  present.pointer = null;
  present.cursor = { x: from.x + by.x, y: from.y + by.y };
  anchor = selects ? ((settings.selection && anchor) ?? from) : null;
  if (anchor) [settings.selection, settings.tool] = [areaBetween(anchor, present.cursor), "select"];
  if (!overlap(areaOfCell(present.cursor), camera.areaInView())) camera.centreOn(areaOfCell(present.cursor));
}

export function drawAtCursor() {
  if (settings.tool !== "eraser") settings.tool = "pencil";
  present.cursor = camera.cursorInView();
  stroke(present.cursor);
}
