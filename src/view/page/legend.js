/** The rule's states: their legend, and the choice of one for the pencil. */

import { button, element, find, make, show } from "./dom.js";
import { coloursOf, palette } from "./palette.js";
import { changed, present, settings } from "./state.js";

const [legend, ink] = [element("legend"), find("ink", HTMLSelectElement)];
let listed = "";

/** @param {number} state */
function choose(state) {
  Object.assign(settings, state === 0 ? { tool: "eraser" } : { ink: state, tool: "pencil" });
  changed();
}

/**
 * @param {string[]} names
 * @param {string[]} colours
 */
function list(names, colours) {
  const entries = names.map((name, state) => {
    const swatch = Object.assign(make("span"), { className: "swatch" });
    swatch.style.background = colours[state];
    return Object.assign(
      button(() => choose(state), swatch, `${state} ${name}`.trim()),
      { title: "Draw in this state" },
    );
  });
  legend.replaceChildren(...entries);
  ink.replaceChildren(...names.slice(1).map((_, below) => new Option(String(below + 1))));
}

export function showLegend() {
  const header = present.frame?.header;
  if (!header) return;
  const colours = coloursOf(header).map((colour, state) => (state === 0 ? palette().paper : `rgb(${colour})`));
  const wanted = JSON.stringify([header.states, colours]);
  if (wanted !== listed) list(header.states, colours);
  listed = wanted;
  for (const id of ["legend", "ink-field"]) show(id, header.states.length > 2);
  const chosen = settings.tool === "eraser" ? 0 : settings.ink;
  for (const [state, entry] of [...legend.children].entries()) entry.ariaPressed = String(state === chosen);
  ink.value = String(settings.ink);
  element("swatch").style.background = colours[settings.ink];
}
