/** What the page knows. The pattern and its history are the server's, and the rest outlasts a reload. */

/** @import { Area, Cell, Drift, Frame, Point, Status } from "./types.js" */
/** @typedef {"hand" | "pencil" | "eraser" | "select"} Tool */

const KEY = `hashlife ${location.pathname}`;

const FIRST = {
  /** The middle of the view, in the camera's fractions of a cell. @type {Cell} */
  middle: { x: 0n, y: 0n },
  zoom: 0,
  /** The number of the document that the view was chosen for. */
  document: 0,
  /** @type {Drift | null} */
  drift: null,
  /** @type {Tool} */
  tool: "hand",
  /** The state that the pencil gives. */
  ink: 1,
  density: 0.5,
  /** @type {Area | null} */
  selection: null,
  showsFates: false,
  showsCounts: false,
  /** With none, it is the system's. @type {"light" | "dark" | null} */
  theme: null,
  /** How long Identify and Follow may search. */
  seconds: 10,
  hasDeclinedOffer: false,
};

function recalled() {
  const revive = (/** @type {string} */ _, /** @type {any} */ value) => (value?.digits ? BigInt(value.digits) : value);
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "{}", revive);
  } catch {
    // The browser keeps nothing for this site.
    return {};
  }
}

/** @type {typeof FIRST} */
export const settings = { ...FIRST, ...recalled() };

function remember() {
  const text = JSON.stringify(settings, (_, value) => (typeof value === "bigint" ? { digits: String(value) } : value));
  try {
    sessionStorage.setItem(KEY, text);
  } catch {
    // Then a reload loses only the view.
  }
}

export const present = {
  /** @type {Status | null} */
  status: null,
  /** @type {Frame | null} */
  frame: null,
  /** The cell under the pointer, or the one that the arrow keys have reached. @type {Cell | null} */
  cursor: null,
  /** Where the pointer is, unless it has left or the keys have taken over. @type {Point | null} */
  pointer: null,
  /** The last drawing as RLE, which can be downloaded even when the server has gone. @type {Blob | null} */
  keepsake: null,
};

/** @type {(() => void)[]} */
const views = [];
let isScheduled = false;

/** @param {() => void} view What to call, once a display frame, after anything has changed. */
export const onChange = (view) => views.push(view);

export function changed() {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    for (const view of views) view();
    remember();
  });
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.addEventListener("change", changed);

export const theme = () => settings.theme ?? (systemIsDark.matches ? "dark" : "light");
