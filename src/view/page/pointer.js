/** The mouse, the trackpad and fingers. One pointer uses the tool, and two pan and zoom. */

import * as camera from "./camera.js";
import { focusBoard } from "./dom.js";
import { carry, stroke } from "./editor.js";
import { areaBetween, areaOfCell, clamp, overlap } from "./numbers.js";
import { changed, onChange, present, settings } from "./state.js";

/** @import { Cell, Point } from "./types.js" */
/** What a press does as it moves. @typedef {(point: Point) => void} Move */

/** A finger starts to draw once it has moved this many CSS pixels or lifted, since a second may be on its way. */
const SLOP = 8;
/** The scrolling that makes one step of zoom. A trackpad's pinch comes as small scrolls with the Ctrl key. */
const [SCROLL_PER_STEP, PINCH_SCROLL_PER_STEP] = [50, 16];
/** Two fingers zoom a step when they have spread by this factor. */
const SPREAD_PER_STEP = 1.35;
const STEPS_WITH_SHIFT = 8;

const { canvas } = camera;
/** Where each pointer that is down has got to. @type {Map<number, Point>} */
const pressed = new Map();
/** @type {Move | null} */
let move = null;
/** Where a finger landed that has not yet used the tool. @type {Point | null} */
let landed = null;
let [scrolled, spreadAtLastStep] = [0, 0];

/** @param {MouseEvent} event */
function pointOf(event) {
  const { left, top, width } = canvas.getBoundingClientRect();
  return { x: ((event.clientX - left) * canvas.width) / width, y: ((event.clientY - top) * canvas.width) / width };
}

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Cell | null} cell */
const isSelected = (cell) => Boolean(cell && settings.selection && overlap(settings.selection, areaOfCell(cell)));

/** @type {(start: Point) => Move} */
function panning(start) {
  let last = start;
  return (point) => {
    camera.pan(point.x - last.x, point.y - last.y);
    last = point;
  };
}

/** @type {(start: Point) => Move | null} */
function usingTool(start) {
  const first = camera.cellAt(start);
  if (settings.tool === "hand") return panning(start);
  if (settings.tool === "select" && !isSelected(first)) {
    settings.selection = null;
    return (point) => {
      if (settings.selection || distance(start, point) > SLOP)
        settings.selection = areaBetween(first, camera.cellAt(point));
    };
  }
  const drag = settings.tool === "select" && settings.selection ? carry(settings.selection, first) : stroke(first);
  return drag && ((point) => drag(camera.cellAt(point)));
}

/** The point between two fingers, and how far apart they are. */
function pinch() {
  const [a, b] = [...pressed.values()];
  return { middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, spread: Math.max(distance(a, b), 1) };
}

/** @param {PointerEvent} event */
function press(event) {
  const point = pointOf(event);
  focusBoard();
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, point);
  [move, landed, present.pointer] = [null, null, point];
  if (pressed.size > 1) spreadAtLastStep = pinch().spread;
  else if (event.pointerType === "touch") landed = point;
  else move = event.button === 0 ? usingTool(point) : panning(point);
  changed();
}

/** @param {PointerEvent} event */
function slide(event) {
  const point = pointOf(event);
  const before = pressed.size > 1 ? pinch() : null;
  if (pressed.has(event.pointerId)) pressed.set(event.pointerId, point);
  if (before) {
    const { middle, spread } = pinch();
    const steps = Math.trunc(Math.log(spread / spreadAtLastStep) / Math.log(SPREAD_PER_STEP));
    camera.pan(middle.x - before.middle.x, middle.y - before.middle.y);
    camera.zoom(steps, middle);
    spreadAtLastStep *= SPREAD_PER_STEP ** steps;
  }
  if (landed && distance(landed, point) > SLOP * devicePixelRatio) [move, landed] = [usingTool(landed), null];
  move?.(point);
  [present.pointer, present.cursor] = [point, camera.cellAt(point)];
  changed();
}

/** @param {PointerEvent} event */
function release(event) {
  if (landed && event.type === "pointerup") usingTool(landed);
  pressed.delete(event.pointerId);
  [move, landed] = [null, null];
  changed();
}

/** @param {WheelEvent} event */
function scroll(event) {
  event.preventDefault();
  // A line would turn into one of a million cells if the scale changed under it.
  if (pressed.size > 0) return;
  const perStep = event.ctrlKey ? PINCH_SCROLL_PER_STEP : SCROLL_PER_STEP;
  // Shift turns the wheel sideways, and a wheel that counts in lines makes a step at each notch.
  const delta = event.deltaY || (event.shiftKey ? event.deltaX : 0);
  scrolled += clamp(event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta / perStep : delta, -1, 1);
  const steps = Math.trunc(scrolled);
  scrolled -= steps;
  camera.zoom(-steps * (event.shiftKey ? STEPS_WITH_SHIFT : 1), pointOf(event));
}

/** Whether a button or a finger is down. */
export const isDragging = () => pressed.size > 0;

export function listenToPointers() {
  canvas.addEventListener("pointerdown", press);
  canvas.addEventListener("pointermove", slide);
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("wheel", scroll, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // Chromium takes a quick stroke for a fling, and would spend the next tap on stopping that.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") present.pointer = present.cursor = null;
    changed();
  });
  onChange(() => {
    if (present.pointer) present.cursor = camera.cellAt(present.pointer);
    const carries = settings.tool === "select" && isSelected(present.cursor);
    const hand = pressed.size > 0 ? "grabbing" : "grab";
    canvas.style.cursor = settings.tool === "hand" ? hand : carries ? "move" : "crosshair";
  });
}
