/** Hexagons and triangles, where they are large enough to be drawn one by one. */

import * as camera from "./camera.js";
import { contextOf } from "./dom.js";
import { coloursOf, palette } from "./palette.js";
import { drawn, traceShape, uprightness } from "./tiling.js";

/** @import { Cell, Frame } from "./types.js" */

const context = contextOf(camera.canvas);

/**
 * A cell's outline on the canvas.
 * @param {Cell} cell
 */
export function shapeOf(cell) {
  const [path, side] = [new Path2D(), camera.size()];
  const [corner, half] = [camera.pointOf(cell), drawn({ x: side / 2, y: side / 2 })];
  traceShape(path, { x: corner.x + half.x, y: corner.y + half.y }, side, uprightness(cell));
  return path;
}

/**
 * The cells of a frame that shows cells.
 * @param {Frame} frame
 */
export function paintShapes(frame) {
  const [start, side, first] = [camera.pointOf(frame.corner), camera.size(), uprightness(frame.corner)];
  const second = uprightness({ ...frame.corner, x: frame.corner.x + 1n });
  const paths = coloursOf(frame.header).map(() => new Path2D());
  frame.states.forEach((state, index) => {
    if (state === 0) return;
    const [column, row] = [index % frame.columns, Math.floor(index / frame.columns)];
    const { x, y } = drawn({ x: (column + 0.5) * side, y: (row + 0.5) * side });
    traceShape(paths[state], { x: start.x + x, y: start.y + y }, side, (column + row) % 2 === 0 ? first : second);
  });
  coloursOf(frame.header).forEach((colour, state) => {
    context.fillStyle = `rgb(${colour.join()})`;
    context.fill(paths[state]);
  });
}

/** The edges of all cells in view. Each row is one of two paths, moved. */
export function paintEdges() {
  const [view, side] = [camera.areaInView(), camera.size()];
  const rows = [0n, 1n].map((row) => {
    const path = new Path2D();
    for (let column = -1n; column <= view.width; column++) {
      const middle = drawn({ x: (Number(column) + 0.5) * side, y: side / 2 });
      traceShape(path, middle, side, uprightness({ x: view.x + column, y: view.y + row }));
    }
    return path;
  });
  const start = camera.pointOf(view);
  [context.strokeStyle, context.lineWidth] = [palette().line, camera.hair()];
  for (let row = -1; row <= view.height; row++) {
    const { x, y } = drawn({ x: 0, y: row * side });
    context.setTransform(1, 0, 0, 1, start.x + x, start.y + y);
    context.stroke(rows[row & 1]);
  }
  context.resetTransform();
}
