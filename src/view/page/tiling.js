/**
 * The shapes of cells. A hexagonal or triangular rule is first laid out as squares, and that plane is then sheared and
 * squeezed, so that each square's centre lands on its cell.
 */

/** @import { Cell, Header, Point } from "./types.js" */

const SQRT_3 = Math.sqrt(3);

/**
 * @typedef {object} Tiling
 * @property {number} across How far a cell lies from the one to its left.
 * @property {number} down The same from one row to the next.
 * @property {number} lean How far a row lies to the left of the one above.
 * @property {number} mark The side of a square that fits in a cell.
 * @property {[number, number][]} outline The vertices, from the middle. An odd triangle is upside down.
 */

/** In sides of a square. @type {Record<Header["tiling"], Tiling>} */
const TILINGS = {
  square: { across: 1, down: 1, lean: 0, mark: 1, outline: [] },
  hexagonal: {
    across: 1,
    down: SQRT_3 / 2,
    lean: 1 / 2,
    mark: 0.72,
    outline: [0, 1, 2, 3, 4, 5].map((sixths) => [
      Math.sin((sixths * Math.PI) / 3) / SQRT_3,
      -Math.cos((sixths * Math.PI) / 3) / SQRT_3,
    ]),
  },
  triangular: {
    across: 1 / SQRT_3,
    down: 1,
    lean: 0,
    mark: 0.5,
    outline: [
      [-1 / SQRT_3, -1 / 2],
      [1 / SQRT_3, -1 / 2],
      [0, 1 / 2],
    ],
  },
};

let [current, isOriginOdd] = [TILINGS.square, false];

export const tiling = () => current;
export const isSquare = () => current === TILINGS.square;

/** @param {Header} header */
export function adoptTiling(header) {
  [current, isOriginOdd] = [TILINGS[header.tiling], header.is_origin_odd];
}

/** Where a step in the plane of squares is drawn. @type {(step: Point) => Point} */
export const drawn = ({ x, y }) => ({ x: current.across * x - current.lean * y, y: current.down * y });
/** The inverse. @type {(step: Point) => Point} */
export const undrawn = ({ x, y }) => ({
  x: (x + (current.lean * y) / current.down) / current.across,
  y: y / current.down,
});

/** 1, or -1 for a triangle that points up. @param {Cell} cell */
export const uprightness = ({ x, y }) =>
  current === TILINGS.triangular && ((x + y) % 2n !== 0n) !== isOriginOdd ? -1 : 1;

/**
 * From the middle of a cell's square to the centre of its shape, in sides of a square.
 * @param {number} upright
 */
export const centreBelowMiddle = (upright) => (current === TILINGS.triangular ? -upright / 6 : 0);

/**
 * The cell whose shape holds a point. That is the one with the nearest centre.
 * @param {Cell} square The square that holds it.
 * @param {Point} within Its place there, from 0 to 1.
 * @returns {Cell}
 */
export function cellOfShape(square, within) {
  const candidates = [-1, 0, 1].flatMap((down) =>
    [-1, 0, 1].map((across) => {
      const cell = { x: square.x + BigInt(across), y: square.y + BigInt(down) };
      const { x, y } = drawn({ x: across + 0.5 - within.x, y: down + 0.5 - within.y });
      return { cell, distance: Math.hypot(x, y + centreBelowMiddle(uprightness(cell))) };
    }),
  );
  return candidates.reduce((best, other) => (other.distance < best.distance ? other : best)).cell;
}

/**
 * Adds a cell's outline to a path.
 * @param {Path2D} path
 * @param {Point} middle That of its square.
 * @param {number} side
 * @param {number} upright
 */
export function traceShape(path, middle, side, upright) {
  current.outline.forEach(([x, y], index) => {
    path[index === 0 ? "moveTo" : "lineTo"](middle.x + side * x, middle.y + side * upright * y);
  });
  // Closing a path takes time in proportion to all that it holds.
  path.lineTo(middle.x + side * current.outline[0][0], middle.y + side * upright * current.outline[0][1]);
}
