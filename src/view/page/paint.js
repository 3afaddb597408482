/** Drawing on the canvas. A frame may be from before the last pan or zoom, and is placed by its coordinates. */

import * as camera from "./camera.js";
import { contextOf } from "./dom.js";
import { areaOfCell } from "./numbers.js";
import { BORN, COUNT, DIES, imageOf, OFF_GRID } from "./samples.js";
import { present, settings, theme } from "./state.js";

/** @import { Frame, Header, Rgb } from "./types.js" */

/** The least sizes of a cell, in CSS pixels, at which each of these is drawn. */
export const LEAST_SIZE = { grid: 6, fates: 6, counts: 16 };
const BOLD_LINE_EVERY = 10n;
/** A picture with less than this share lit has its lines thickened, or they would be lost on a projector. */
const SPARSE = 0.01;
const THICKENING = 0.4;

const PALETTES = {
  light: {
    paper: "#ffffff",
    live: /** @type {Rgb} */ ([16, 24, 48]),
    line: "#e6e9ef",
    boldLine: "#ccd2dd",
    count: "#566076",
    born: "#009e73",
    dies: "#f08a3c",
    accent: "#2458d3",
    outside: "#eceef3",
  },
  dark: {
    paper: "#0f121a",
    live: /** @type {Rgb} */ ([236, 240, 247]),
    line: "#1d2230",
    boldLine: "#30384c",
    count: "#9aa5bb",
    born: "#22c493",
    dies: "#d55e00",
    accent: "#7ea6ff",
    outside: "#1d2230",
  },
};

const { canvas } = camera;
const context = contextOf(canvas);
const palette = () => PALETTES[theme()];
/** One CSS pixel, as a whole number of the canvas's. */
const hair = () => Math.max(1, Math.floor(devicePixelRatio));

/**
 * By state.
 * @param {Header} header
 */
export function coloursOf(header) {
  const own = header.colours[theme()];
  return own.length > 0 ? own : [palette().live, palette().live];
}

/** The pattern, without the selection and the cursor. */
export function paintPattern() {
  context.fillStyle = palette().paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  const { frame } = present;
  if (!frame) return;
  paintCells(frame);
  if (camera.cssSize() >= LEAST_SIZE.grid) paintLines();
  paintOutside(frame.header);
  if (frame.lesson && camera.cssSize() >= LEAST_SIZE.fates) paintLesson(frame, frame.lesson);
}

export function paint() {
  paintPattern();
  context.strokeStyle = context.fillStyle = palette().accent;
  context.lineWidth = 2 * hair();
  if (settings.selection) {
    const box = camera.boxOf(settings.selection);
    context.strokeRect(...box);
    context.globalAlpha = 0.14;
    context.fillRect(...box);
    context.globalAlpha = 1;
  }
  if (present.cursor && settings.tool !== "hand" && camera.cssSize() >= LEAST_SIZE.grid) {
    context.strokeRect(...camera.boxOf(areaOfCell(present.cursor)));
  }
}

/** @param {Frame} frame */
function paintCells(frame) {
  const { image, share } = imageOf(frame, coloursOf(frame.header));
  const cells = (/** @type {number} */ samples) => BigInt(samples) << BigInt(frame.level);
  const [left, top, width, height] = camera.boxOf({
    ...frame.corner,
    width: cells(frame.columns),
    height: cells(frame.rows),
  });
  context.imageSmoothingEnabled = false;
  context.drawImage(image, left, top, width, height);
  if (frame.shades && share < SPARSE) {
    context.globalAlpha = THICKENING;
    context.drawImage(image, left + hair(), top, width, height);
    context.drawImage(image, left, top + hair(), width, height);
    context.globalAlpha = 1;
  }
}

function paintLines() {
  const [view, side] = [camera.areaInView(), camera.size()];
  const start = camera.pointOf(view);
  for (const isBold of [false, true]) {
    context.fillStyle = isBold ? palette().boldLine : palette().line;
    for (let step = 0n; step <= view.width || step <= view.height; step++) {
      const offset = Number(step) * side;
      if (((view.x + step) % BOLD_LINE_EVERY === 0n) === isBold)
        context.fillRect(start.x + offset, 0, hair(), canvas.height);
      if (((view.y + step) % BOLD_LINE_EVERY === 0n) === isBold)
        context.fillRect(0, start.y + offset, canvas.width, hair());
    }
  }
}

/**
 * Covers all that is beyond a bounded grid.
 * @param {Header} header
 */
function paintOutside({ edges }) {
  const view = camera.areaInView();
  const [x, right] = edges.columns?.map(BigInt) ?? [view.x - view.width, view.x + 2n * view.width];
  const [y, bottom] = edges.rows?.map(BigInt) ?? [view.y - view.height, view.y + 2n * view.height];
  if (!edges.columns && !edges.rows) return;
  const [left, top, width, height] = camera.boxOf({ x, y, width: right - x, height: bottom - y });
  context.beginPath();
  context.rect(0, 0, canvas.width, canvas.height);
  context.rect(left, top, width + hair(), height + hair());
  context.fillStyle = palette().outside;
  context.fill("evenodd");
}

/**
 * @param {Frame} frame
 * @param {Uint8Array} lesson
 */
function paintLesson(frame, lesson) {
  const showsCounts = settings.showsCounts && camera.cssSize() >= LEAST_SIZE.counts;
  if (!settings.showsFates && !showsCounts) return;
  const [start, side, colours] = [camera.pointOf(frame.corner), camera.size(), coloursOf(frame.header)];
  context.font = `600 ${Math.round(side * 0.5)}px system-ui, sans-serif`;
  [context.textAlign, context.textBaseline] = ["center", "middle"];
  lesson.forEach((byte, index) => {
    const state = frame.states[index];
    if (byte === OFF_GRID || (byte === 0 && state === 0)) return;
    const x = start.x + ((index % frame.columns) + 0.5) * side + hair() / 2;
    const y = start.y + (Math.floor(index / frame.columns) + 0.5) * side + hair() / 2;
    const fate = settings.showsFates ? byte & (BORN | DIES) : 0;
    if (fate === BORN) paintBirth(x, y, side, showsCounts);
    if (fate === DIES) paintDeath(x, y, side, showsCounts);
    if (showsCounts) {
      context.fillStyle = fate === DIES ? "#000" : state === 0 ? palette().count : contrasting(colours[state]);
      context.fillText(String(byte & COUNT), x, y + side * 0.04);
    }
  });
}

/** @param {Rgb} colour */
const contrasting = ([red, green, blue]) => (0.299 * red + 0.587 * green + 0.114 * blue < 128 ? "#fff" : "#000");

/**
 * A dot, or a ring round a number. The two marks differ in shape as well as in colour.
 * @param {number} x
 * @param {number} y
 * @param {number} side
 * @param {boolean} holdsNumber
 */
function paintBirth(x, y, side, holdsNumber) {
  context.fillStyle = context.strokeStyle = palette().born;
  context.lineWidth = side * 0.09;
  context.beginPath();
  context.arc(x, y, side * (holdsNumber ? 0.38 : 0.27), 0, 2 * Math.PI);
  if (holdsNumber) context.stroke();
  else context.fill();
}

/**
 * A square, with a cross unless it holds a number.
 * @param {number} x
 * @param {number} y
 * @param {number} side
 * @param {boolean} holdsNumber
 */
function paintDeath(x, y, side, holdsNumber) {
  const [inner, reach] = [side - hair(), side * 0.2];
  context.fillStyle = palette().dies;
  context.fillRect(x - inner / 2, y - inner / 2, inner, inner);
  if (holdsNumber) return;
  [context.strokeStyle, context.lineWidth] = [palette().paper, side * 0.09];
  context.beginPath();
  for (const slope of [1, -1]) {
    context.moveTo(x - reach, y - slope * reach);
    context.lineTo(x + reach, y + slope * reach);
  }
  context.stroke();
}
