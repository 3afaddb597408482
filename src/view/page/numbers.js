/** Whole numbers of any size, and rectangles of them. */

/** @import { Area, Cell, SentArea } from "./types.js" */

const MOST_DIGITS_SHOWN = 19;
const LARGEST_PLAIN_POWER = 20;

/**
 * In full if it is short, and otherwise cut to four figures.
 * @param {bigint | string} number
 */
export function brief(number) {
  const [sign, digits] = String(number).startsWith("-") ? ["-", String(number).slice(1)] : ["", String(number)];
  if (digits.length <= MOST_DIGITS_SHOWN) return BigInt(number).toLocaleString("en");
  return `${sign}${digits[0]}.${digits.slice(1, 4)}… × 10^${digits.length - 1}`;
}

/**
 * Such as "1 cell" or "1,024 cells".
 * @param {bigint | string | number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${brief(String(count))} ${noun}${String(count) === "1" ? "" : "s"}`;

/** @param {number} exponent */
export const powerOfTwo = (exponent) =>
  exponent <= LARGEST_PLAIN_POWER ? brief(1n << BigInt(exponent)) : `2^${exponent}`;

/**
 * @param {bigint} dividend
 * @param {bigint} divisor A positive one.
 */
export const floorDivide = (dividend, divisor) => dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);

/** @param {bigint} number */
export const bitLength = (number) => number.toString(2).length;

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
export const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

/**
 * @param {SentArea | null} sent
 * @returns {Area | null}
 */
export const areaOf = (sent) =>
  sent && { x: BigInt(sent.x), y: BigInt(sent.y), width: BigInt(sent.width), height: BigInt(sent.height) };

/**
 * The smallest rectangle that holds both cells.
 * @param {Cell} a
 * @param {Cell} b
 * @returns {Area}
 */
export function areaBetween(a, b) {
  const [x, right] = a.x < b.x ? [a.x, b.x] : [b.x, a.x];
  const [y, bottom] = a.y < b.y ? [a.y, b.y] : [b.y, a.y];
  return { x, y, width: right - x + 1n, height: bottom - y + 1n };
}

/**
 * @param {Area} a
 * @param {Area} b
 */
export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** @param {Cell} cell */
export const areaOfCell = (cell) => areaBetween(cell, cell);

/**
 * @param {Area | null} a
 * @param {Area | null} b
 */
export const isSameArea = (a, b) => a?.x === b?.x && a?.y === b?.y && a?.width === b?.width && a?.height === b?.height;
