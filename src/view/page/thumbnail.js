/** A small picture of a pattern, in black. The dark theme inverts it. */

import { contextOf, make } from "./dom.js";

/** @param {number[]} shades A square of them, in reading order. */
export function thumbnail(shades) {
  const side = Math.round(Math.sqrt(shades.length));
  const canvas = Object.assign(make("canvas"), {
    className: "thumbnail",
    width: side,
    height: side,
    ariaHidden: "true",
  });
  const pixels = Uint8ClampedArray.from(shades.flatMap((shade) => [0, 0, 0, shade]));
  contextOf(canvas).putImageData(new ImageData(pixels, side), 0, 0);
  return canvas;
}
