/** Changes to the pattern. They are sent one at a time, since each may depend on where the last left the selection. */

import * as api from "./api.js";
import * as camera from "./camera.js";
import { complain, dismiss, say } from "./messages.js";
import { areaOf, overlap } from "./numbers.js";
import { sampleAt } from "./samples.js";
import { changed, present, settings } from "./state.js";

/** @import { Action, Area, Cell, Edit, Frame, Reply } from "./types.js" */

const SOUP_SIDE = 32n;
/** A pointer that seems to go further than this at once has had the view change under it. */
const LONGEST_LINE = 10_000;

let queue = Promise.resolve();

/** @param {() => Promise<Reply | undefined>} request */
export function inTurn(request) {
  const send = async () => {
    const notes = (await request())?.notes ?? [];
    if (notes.length > 0) say(notes.join("; "));
  };
  dismiss();
  queue = queue.then(send).catch(complain).then(changed);
  return queue;
}

/** It resolves once all that has been asked for is done. */
export const idle = () => queue;

/** @param {Action} action */
export const act = (action) => inTurn(() => api.act(action));

/** @param {Reply} reply */
function drawn(reply) {
  settings.selection = areaOf(reply.selection) ?? settings.selection;
  return reply;
}

/**
 * @param {() => Edit | null} edit It is asked when its turn comes.
 * @param {number} [gesture]
 */
function change(edit, gesture) {
  // What was proved of a ship's velocity may hold no longer.
  settings.drift = null;
  return inTurn(async () => {
    const wanted = edit();
    return wanted ? drawn(await api.act({ edit: { edit: wanted, gesture } })) : undefined;
  });
}

/**
 * @param {(area: Area) => Edit | null} edit
 * @param {number} [gesture]
 */
export const changeSelection = (edit, gesture) => change(() => settings.selection && edit(settings.selection), gesture);

/** @param {"undo" | "redo"} way */
export const travel = (way) =>
  inTurn(async () => {
    const reply = await api.act(way);
    settings.selection = areaOf(reply.selection);
    return reply;
  });

/** @param {string} text */
export function paste(text) {
  if (!text.trim()) return say("There is no text to paste.");
  const middle = camera.cursorInView();
  settings.drift = null;
  return inTurn(async () => {
    const reply = drawn(await api.paste(text, middle));
    if (reply.selection) settings.tool = "select";
    return reply;
  });
}

const seesSelection = () => settings.selection && overlap(settings.selection, camera.areaInView());

/** Fills the selection, and brings it into view. */
export function fill() {
  if (settings.selection && !seesSelection()) camera.centreOn(settings.selection);
  return changeSelection((area) => ({ fill: { area, density: settings.density, state: settings.ink } }));
}

/** Fills the selection if it is in view, or else a square in the middle of the view, which it selects. */
export function fillInView() {
  const { x, y } = camera.cellAt(camera.middleOfCanvas());
  if (!seesSelection()) {
    settings.selection = { x: x - SOUP_SIDE / 2n, y: y - SOUP_SIDE / 2n, width: SOUP_SIDE, height: SOUP_SIDE };
    const { width, height } = camera.areaInView();
    if (width <= SOUP_SIDE || height <= SOUP_SIDE) camera.fit(settings.selection);
  }
  return fill();
}

/** What a drag does with each cell that it reaches. @typedef {(cell: Cell) => void} Drag */

/** The start of the last stroke, which its frame does not show. @type {{ frame: Frame | null, origin: Cell, state: number } | null} */
let last = null;

const newGesture = () => Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);

/**
 * Starts a line of the pencil or the eraser. A pencil that starts on a cell of its own state erases.
 * @param {Cell} origin
 * @returns {Drag | null}
 */
export function stroke(origin) {
  if (camera.level() > 0) {
    say("Zoom in to draw: here a pixel holds several cells.");
    return null;
  }
  const { frame } = present;
  const isRepeat = last?.frame === frame && last.origin.x === origin.x && last.origin.y === origin.y;
  const erases = settings.tool === "eraser" || (isRepeat ? last : sampleAt(frame, origin))?.state === settings.ink;
  const [state, gesture] = [erases ? 0 : settings.ink, newGesture()];
  last = { frame, origin, state };
  /** @type {[number, number][]} */
  const unsent = [[0, 0]];
  const send = () =>
    change(() => (unsent.length ? { draw: { origin, cells: unsent.splice(0), state } } : null), gesture);
  let [x, y] = [0, 0];
  send();
  return (cell) => {
    const [across, down] = [Number(cell.x - origin.x) - x, Number(cell.y - origin.y) - y];
    const steps = Math.max(Math.abs(across), Math.abs(down));
    if (steps > LONGEST_LINE) return;
    for (let step = 1; step <= steps; step++) {
      unsent.push([x + Math.round((across * step) / steps), y + Math.round((down * step) / steps)]);
    }
    [x, y] = [x + across, y + down];
    send();
  };
}

/**
 * Starts to drag the selection by one of its cells.
 * @param {Area} start
 * @param {Cell} held
 * @returns {Drag}
 */
export function carry(start, held) {
  const gesture = newGesture();
  let target = { x: start.x, y: start.y };
  return (cell) => {
    target = { x: start.x + cell.x - held.x, y: start.y + cell.y - held.y };
    changeSelection((area) => {
      const by = { x: target.x - area.x, y: target.y - area.y };
      return by.x || by.y ? { move: { area, by } } : null;
    }, gesture);
  };
}
