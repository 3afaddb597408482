/**
 * Between cells and the canvas's pixels.
 *
 * A zoom of 0 or more is a place in `CELL_SIZES`. At a zoom of -k, a sample of one pixel is 2^k cells across.
 */

import { find } from "./dom.js";
import { areaOfCell, bitLength, clamp, floorDivide, overlap, powerOfTwo } from "./numbers.js";
import { changed, present, settings } from "./state.js";
import { cellOfShape, drawn, isSquare, tiling, undrawn } from "./tiling.js";

/** @import { Area, Cell, Point, Viewport } from "./types.js" */

/** In CSS pixels. */
const CELL_SIZES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const [FARTHEST_ZOOM, CLOSEST_ZOOM] = [-16_400, CELL_SIZES.length - 1];
const DRAWING_ZOOM = CELL_SIZES.indexOf(24);
const CLOSEST_FIT = CELL_SIZES.indexOf(32);
/** The share of the canvas that a fitted pattern may fill. */
const FIT = 0.96;
/** The middle of the view is kept in these parts of a cell. */
const FINE = 1024n;
/** Anything further off the canvas is drawn as if it were only this far. */
const FAR = 1e6;
/** The least size, in CSS pixels, at which hexagons and triangles are drawn as such. */
const LEAST_SIZE_FOR_SHAPES = 8;

export const canvas = find("board", HTMLCanvasElement);

export const level = () => Math.max(-settings.zoom, 0);
/** The side of a sample, in CSS pixels. */
export const cssSize = () => CELL_SIZES[settings.zoom] ?? 1;
/** The same in the canvas's pixels. It is whole, so that all cells are alike. */
export const size = () => Math.max(1, Math.round(cssSize() * devicePixelRatio));
/** One CSS pixel, as a whole number of the canvas's. */
export const hair = () => Math.max(1, Math.floor(devicePixelRatio));

export const showsShapes = () => !isSquare() && cssSize() >= LEAST_SIZE_FOR_SHAPES;

export const middleOfCanvas = () => ({ x: canvas.width / 2, y: canvas.height / 2 });

/** @param {number} pixels */
const inFineCells = (pixels) => (BigInt(Math.round(pixels * Number(FINE))) << BigInt(level())) / BigInt(size());
/** @param {bigint} fine */
const inPixels = (fine) => Number((fine * BigInt(size())) >> BigInt(level())) / Number(FINE);

/** @param {Point} point */
function fineAt(point) {
  const { x, y } = undrawn({ x: point.x - middleOfCanvas().x, y: point.y - middleOfCanvas().y });
  return { x: settings.middle.x + inFineCells(x), y: settings.middle.y + inFineCells(y) };
}

/**
 * @param {Point} point
 * @returns {Cell}
 */
export function cellAt(point) {
  const { x, y } = fineAt(point);
  const square = { x: floorDivide(x, FINE), y: floorDivide(y, FINE) };
  const within = { x: Number(x - square.x * FINE) / Number(FINE), y: Number(y - square.y * FINE) / Number(FINE) };
  return showsShapes() ? cellOfShape(square, within) : square;
}

/**
 * The top-left corner of a cell's square.
 * @param {Cell} cell
 * @returns {Point}
 */
export function pointOf(cell) {
  const along = (/** @type {"x" | "y"} */ axis) =>
    clamp(inPixels(cell[axis] * FINE - settings.middle[axis]), -FAR, FAR);
  const { x, y } = drawn({ x: along("x"), y: along("y") });
  return { x: Math.round(middleOfCanvas().x + x), y: Math.round(middleOfCanvas().y + y) };
}

/**
 * A rectangle of cells on the canvas.
 * @param {Area} area
 * @param {number} [extra] Pixels to add to its right and bottom.
 */
export function outlineOf({ x, y, width, height }, extra = 0) {
  const path = new Path2D();
  for (const [across, down] of ["00", "10", "11", "01"].map((corner) => [...corner].map(Number))) {
    const point = pointOf({ x: x + width * BigInt(across), y: y + height * BigInt(down) });
    path.lineTo(point.x + extra * across, point.y + extra * down);
  }
  path.closePath();
  return path;
}

/** @returns {Area} */
export function areaInView() {
  const [start, end] = [cellAt({ x: 0, y: 0 }), cellAt({ x: canvas.width, y: canvas.height })];
  return { ...start, width: end.x - start.x + 1n, height: end.y - start.y + 1n };
}

/** The cursor, or the middle if that is out of view. */
export function cursorInView() {
  const { cursor } = present;
  return cursor && overlap(areaOfCell(cursor), areaInView()) ? cursor : cellAt(middleOfCanvas());
}

/**
 * It has a sample to spare on each side, for a view that drifts.
 * @returns {Viewport}
 */
export function viewport() {
  const spare = isSquare() ? 1 : 2;
  const samples = (/** @type {number} */ pixels) => Math.ceil(pixels / size()) + 2 * spare + 1;
  const corner = cellAt(drawn({ x: -spare * size(), y: -spare * size() }));
  const { x, y } = undrawn({ x: canvas.width, y: canvas.height });
  return { corner, level: level(), columns: samples(x), rows: samples(y) };
}

/**
 * Drags the pattern by some pixels.
 * @param {number} across
 * @param {number} down
 */
export function pan(across, down) {
  const { x, y } = undrawn({ x: across, y: down });
  settings.middle = { x: settings.middle.x - inFineCells(x), y: settings.middle.y - inFineCells(y) };
  changed();
}

/**
 * @param {number} steps Inward.
 * @param {Point} [about] The point that stays in place.
 */
export function zoom(steps, about = middleOfCanvas()) {
  const before = fineAt(about);
  settings.zoom = clamp(settings.zoom + steps, FARTHEST_ZOOM, CLOSEST_ZOOM);
  const after = fineAt(about);
  settings.middle = { x: settings.middle.x + before.x - after.x, y: settings.middle.y + before.y - after.y };
  changed();
}

/** @param {Area} area */
export function centreOn({ x, y, width, height }) {
  settings.middle = { x: x * FINE + (width * FINE) / 2n, y: y * FINE + (height * FINE) / 2n };
  changed();
}

/** @param {Cell} cell */
export function goTo(cell) {
  settings.zoom = Math.max(settings.zoom, CELL_SIZES.indexOf(8));
  centreOn({ ...cell, width: 1n, height: 1n });
}

/** @param {Area | null} area With none, it is the middle of a blank page. */
export function fit(area) {
  if (!area) {
    settings.zoom = DRAWING_ZOOM;
    return centreOn({ x: 0n, y: 0n, width: 0n, height: 0n });
  }
  // No canvas has 2^16 pixels a side, so nothing closer than this can do.
  settings.zoom = Math.min(CLOSEST_FIT, 16 + CLOSEST_FIT - bitLength(area.width | area.height));
  const overflows = () => {
    const [width, height, { across, down, lean }] = [
      inPixels(area.width * FINE),
      inPixels(area.height * FINE),
      tiling(),
    ];
    return across * width + lean * height > FIT * canvas.width || down * height > FIT * canvas.height;
  };
  while (settings.zoom > FARTHEST_ZOOM && overflows()) settings.zoom -= 1;
  centreOn(area);
}

/**
 * Moves a view that follows a ship to where that is at a generation.
 * @param {bigint} generation
 */
export function driftTo(generation) {
  if (!settings.drift) return;
  const { by, period, since } = settings.drift;
  // Each end is rounded alone, so that errors do not add up.
  const moved = (/** @type {"x" | "y"} */ axis) =>
    floorDivide(by[axis] * FINE * generation, period) - floorDivide(by[axis] * FINE * since, period);
  settings.middle = { x: settings.middle.x + moved("x"), y: settings.middle.y + moved("y") };
  settings.drift = { by, period, since: generation };
}

/** A number, and its unit. */
export function scale() {
  if (level() > 0) return [powerOfTwo(level()), "cells a pixel"];
  return [String(cssSize()), cssSize() === 1 ? "pixel a cell" : "pixels a cell"];
}
