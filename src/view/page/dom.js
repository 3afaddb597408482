/** Finding and making elements. Text only ever goes in as text. */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} called ${id}.`);
  return element;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Text that has not changed is left alone, so that it can be selected while the pattern plays.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {string} id
 * @param {unknown} isShown
 */
export function show(id, isShown) {
  element(id).hidden = !isShown;
}

/**
 * @param {() => unknown} press
 * @param {(string | Node)[]} children
 */
export function button(press, ...children) {
  const made = Object.assign(make("button", ...children), { type: "button" });
  made.addEventListener("click", press);
  return made;
}

/** Gives the keys to the board. */
export const focusBoard = () => element("board").focus({ preventScroll: true });

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}
