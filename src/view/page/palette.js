/** The colours of the canvas. */

import { theme } from "./state.js";

/** @import { Header, Rgb } from "./types.js" */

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

export const palette = () => PALETTES[theme()];

/**
 * By state.
 * @param {Header} header
 */
export function coloursOf(header) {
  const own = header.colours[theme()];
  return own.length > 0 ? own : [palette().live, palette().live];
}
