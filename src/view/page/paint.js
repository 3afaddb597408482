/** Drawing on the canvas. A frame may be from before the last pan or zoom, and is placed by its coordinates. */

import * as camera from "./camera.js";
import { contextOf } from "./dom.js";
import { paintMarks } from "./marks.js";
import { areaOfCell } from "./numbers.js";
import { palette } from "./palette.js";
import { imageOf } from "./samples.js";
import { paintEdges, paintShapes, shapeOf } from "./shapes.js";
import { present, settings } from "./state.js";
import { isSquare } from "./tiling.js";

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
  if (camera.showsShapes() && frame.level === 0) paintShapes(frame);
  else paintCells(frame);
  if (camera.showsShapes()) paintEdges();
  else if (isSquare() && camera.cssSize() >= LEAST_SIZE_FOR_LINES) paintLines();
  paintOutside(frame.header);
  paintMarks(frame);
}

export function paint() {
  paintPattern();
  context.strokeStyle = context.fillStyle = palette().accent;
  context.lineWidth = 2 * hair();
  if (settings.selection) {
    const outline = camera.outlineOf(settings.selection);
    context.stroke(outline);
    context.globalAlpha = 0.14;
    context.fill(outline);
    context.globalAlpha = 1;
  }
  if (present.cursor && settings.tool !== "hand" && camera.cssSize() >= LEAST_SIZE_FOR_LINES) {
    context.stroke(camera.showsShapes() ? shapeOf(present.cursor) : camera.outlineOf(areaOfCell(present.cursor)));
  }
}

/** @param {Frame} frame */
function paintCells(frame) {
  const { image, share } = imageOf(frame);
  const cells = (/** @type {number} */ samples) => BigInt(samples) << BigInt(frame.level);
  const { x, y } = frame.corner;
  const [start, right, below] = [
    { x, y },
    { x: x + cells(frame.columns), y },
    { x, y: y + cells(frame.rows) },
  ].map(camera.pointOf);
  const draw = (/** @type {number} */ across, /** @type {number} */ down) => {
    const [width, lean, height] = [right.x - start.x, below.x - start.x, below.y - start.y];
    context.setTransform(
      width / frame.columns,
      0,
      lean / frame.rows,
      height / frame.rows,
      start.x + across,
      start.y + down,
    );
    context.drawImage(image, 0, 0);
  };
  // Squeezed samples would otherwise be dropped.
  context.imageSmoothingEnabled = !isSquare() && camera.size() === 1;
  draw(0, 0);
  if (frame.shades && share < SPARSE) {
    context.globalAlpha = THICKENING;
    draw(hair(), 0);
    draw(0, hair());
    context.globalAlpha = 1;
  }
  context.resetTransform();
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
  const outside = camera.outlineOf({ x, y, width: right - x, height: bottom - y }, hair());
  outside.rect(0, 0, canvas.width, canvas.height);
  context.fillStyle = palette().outside;
  context.fill(outside, "evenodd");
}
