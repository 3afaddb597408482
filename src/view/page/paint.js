/** Drawing on the canvas. A frame may be from before the last pan or zoom, and is placed by its coordinates. */

import * as camera from "./camera.js";
import { contextOf } from "./dom.js";
import { paintMarks } from "./marks.js";
import { areaOfCell } from "./numbers.js";
import { palette } from "./palette.js";
import { imageOf } from "./samples.js";
import { present, settings } from "./state.js";

/** @import { Frame, Header } from "./types.js" */

/** The least size of a cell, in CSS pixels, at which lines are drawn between cells. */
const LEAST_SIZE_FOR_LINES = 6;
const BOLD_LINE_EVERY = 10n;
/** A picture with less than this share lit has its lines thickened, or they would be lost on a projector. */
const SPARSE = 0.01;
const THICKENING = 0.4;

const { canvas, hair } = camera;
const context = contextOf(canvas);

/** The pattern, without the selection and the cursor. */
export function paintPattern() {
  context.fillStyle = palette().paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  const { frame } = present;
  if (!frame) return;
  paintCells(frame);
  if (camera.cssSize() >= LEAST_SIZE_FOR_LINES) paintLines();
  paintOutside(frame.header);
  paintMarks(frame);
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
  if (present.cursor && settings.tool !== "hand" && camera.cssSize() >= LEAST_SIZE_FOR_LINES) {
    context.strokeRect(...camera.boxOf(areaOfCell(present.cursor)));
  }
}

/** @param {Frame} frame */
function paintCells(frame) {
  const { image, share } = imageOf(frame);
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
