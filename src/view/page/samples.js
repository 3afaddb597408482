/** Reading a frame: one cell of it, or all as an image. */

import { contextOf } from "./dom.js";
import { coloursOf } from "./palette.js";

/** @import { Cell, Frame, Rgb } from "./types.js" */

/** The bits of a cell's byte in the plane of the next step. */
export const [COUNT, BORN, DIES, OFF_GRID, UNCOUNTED] = [15, 16, 32, 64, 128];
const OPAQUE = 255;

/**
 * A cell's state and its byte for the next step, if the frame shows cells and has this one.
 * @param {Frame | null} frame
 * @param {Cell} cell
 */
export function sampleAt(frame, cell) {
  if (!frame || frame.level > 0) return null;
  const [column, row] = [Number(cell.x - frame.corner.x), Number(cell.y - frame.corner.y)];
  if (column < 0 || row < 0 || column >= frame.columns || row >= frame.rows) return null;
  const index = row * frame.columns + column;
  return { state: frame.states[index], nextStep: frame.nextStep?.[index] ?? null };
}

const image = document.createElement("canvas");
const context = contextOf(image);
let pixels = new ImageData(1, 1);
/** What the image shows. @type {{ frame: Frame | null, colours: string, lit: number }} */
let made = { frame: null, colours: "", lit: 0 };

/**
 * The frame with a pixel for each sample, and the share of those that have cells.
 * @param {Frame} frame
 */
export function imageOf(frame) {
  const colours = coloursOf(frame.header);
  if (made.frame !== frame || made.colours !== String(colours)) {
    if (pixels.width !== frame.columns || pixels.height !== frame.rows) {
      pixels = new ImageData(frame.columns, frame.rows);
      [image.width, image.height] = [frame.columns, frame.rows];
    }
    made = { frame, colours: String(colours), lit: colourIn(pixels.data.fill(0), frame, colours) };
    context.putImageData(pixels, 0, 0);
  }
  return { image, share: made.lit / frame.states.length };
}

/**
 * @param {Uint8ClampedArray} bytes
 * @param {Frame} frame
 * @param {Rgb[]} colours
 */
function colourIn(bytes, { states, shades }, colours) {
  let lit = 0;
  for (let sample = 0; sample < states.length; sample++) {
    if (states[sample] === 0) continue;
    const colour = colours[states[sample]];
    bytes[4 * sample] = colour[0];
    bytes[4 * sample + 1] = colour[1];
    bytes[4 * sample + 2] = colour[2];
    bytes[4 * sample + 3] = shades ? shades[sample] : OPAQUE;
    lit++;
  }
  return lit;
}
