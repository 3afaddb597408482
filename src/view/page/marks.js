/** For learners: marks on the cells that are about to be born or to die, and counts of neighbours. */

import * as camera from "./camera.js";
import { contextOf } from "./dom.js";
import { coloursOf, palette } from "./palette.js";
import { BORN, COUNT, DIES, OFF_GRID, UNCOUNTED } from "./samples.js";
import { settings } from "./state.js";
import { centreBelowMiddle, drawn, tiling, uprightness } from "./tiling.js";

/** @import { Frame, Rgb } from "./types.js" */
/** The middle of a cell on the canvas, and its side. @typedef {{ x: number, y: number, side: number }} Spot */

/** The least sizes of a cell, in CSS pixels, at which each of these is drawn. */
export const LEAST_SIZE = { fates: 6, counts: 16 };

const context = contextOf(camera.canvas);

/** @param {Frame} frame */
export function paintMarks(frame) {
  const showsFates = settings.showsFates && camera.cssSize() >= LEAST_SIZE.fates;
  const showsCounts = settings.showsCounts && camera.cssSize() >= LEAST_SIZE.counts;
  if (!showsFates && !showsCounts) return;
  const [start, pitch, colours] = [camera.pointOf(frame.corner), camera.size(), coloursOf(frame.header)];
  const [side, upright] = [pitch * tiling().mark, uprightness(frame.corner)];
  const hasStates = frame.header.states.length > 2;
  context.font = `600 ${Math.round(side * 0.5)}px system-ui, sans-serif`;
  [context.textAlign, context.textBaseline] = ["center", "middle"];
  frame.nextStep?.forEach((byte, index) => {
    const state = frame.states[index];
    if (byte === OFF_GRID || ((byte & ~UNCOUNTED) === 0 && state === 0)) return;
    const [column, row] = [index % frame.columns, Math.floor(index / frame.columns)];
    const below = centreBelowMiddle((column + row) % 2 === 0 ? upright : -upright);
    const centre = drawn({ x: (column + 0.5) * pitch, y: (row + 0.5 + below) * pitch });
    const [x, y] = [start.x + centre.x + camera.hair() / 2, start.y + centre.y + camera.hair() / 2];
    const holdsNumber = showsCounts && !(byte & UNCOUNTED);
    const fate = showsFates ? byte & (BORN | DIES) : 0;
    if (fate && hasStates && state !== 0) paintSmallMark({ x, y, side }, fate, holdsNumber);
    else if (fate === BORN) paintBirth({ x, y, side }, holdsNumber);
    else if (fate === DIES) paintDeath({ x, y, side }, holdsNumber);
    if (holdsNumber) {
      const isCovered = fate === DIES && !hasStates;
      context.fillStyle = isCovered ? "#000" : state === 0 ? palette().count : contrasting(colours[state]);
      context.fillText(String(byte & COUNT), x, y + side * 0.04);
    }
  });
}

/** @param {Rgb} colour */
const contrasting = ([red, green, blue]) => (0.299 * red + 0.587 * green + 0.114 * blue < 128 ? "#fff" : "#000");

/**
 * A dot, or a ring round a number. The two marks differ in shape as well as in colour.
 * @param {Spot} spot
 * @param {boolean} holdsNumber
 */
function paintBirth({ x, y, side }, holdsNumber) {
  context.fillStyle = context.strokeStyle = palette().born;
  context.lineWidth = side * 0.09;
  context.beginPath();
  context.arc(x, y, side * (holdsNumber ? 0.38 : 0.27), 0, 2 * Math.PI);
  if (holdsNumber) context.stroke();
  else context.fill();
}

/**
 * A square, with a cross unless it holds a number.
 * @param {Spot} spot
 * @param {boolean} holdsNumber
 */
function paintDeath({ x, y, side }, holdsNumber) {
  const inner = side - camera.hair();
  context.fillStyle = palette().dies;
  context.fillRect(x - inner / 2, y - inner / 2, inner, inner);
  if (holdsNumber) return;
  traceCross(x, y, side * 0.2);
  stroke(palette().paper, side * 0.09);
}

/**
 * A cross or a dot that leaves the colour of the cell's state to be seen. Beside a number it is in the corner.
 * @param {Spot} spot
 * @param {number} fate
 * @param {boolean} holdsNumber
 */
function paintSmallMark({ x, y, side }, fate, holdsNumber) {
  const [inset, reach] = holdsNumber ? [side * 0.3, side * 0.09] : [0, side * 0.15];
  if (fate === DIES) {
    traceCross(x + inset, y - inset, reach);
  } else {
    context.beginPath();
    context.arc(x + inset, y - inset, reach * 0.6, 0, 2 * Math.PI);
  }
  // An edge keeps it apart from a state of any colour.
  const width = reach * (fate === DIES ? 0.65 : 1.2);
  stroke(palette().paper, width + reach * 0.55);
  stroke(fate === DIES ? palette().dies : palette().born, width);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 */
function traceCross(x, y, reach) {
  context.beginPath();
  for (const slope of [1, -1]) {
    context.moveTo(x - reach, y - slope * reach);
    context.lineTo(x + reach, y + slope * reach);
  }
}

/**
 * @param {string} colour
 * @param {number} width
 */
function stroke(colour, width) {
  [context.strokeStyle, context.lineWidth] = [colour, width];
  context.stroke();
}
