/** Keeps the canvas up to date. One frame is on its way at a time, so a slow link only lowers the rate. */

import * as api from "./api.js";
import * as camera from "./camera.js";
import { find } from "./dom.js";
import { complain } from "./messages.js";
import { areaOf } from "./numbers.js";
import { paint } from "./paint.js";
import { changed, onChange, present, settings } from "./state.js";
import { adoptTiling } from "./tiling.js";

/** @import { Header } from "./types.js" */

const { canvas } = camera;
let [lastWanted, isFetching] = ["", false];
let lastWindow = "";

/**
 * Chooses a view and a tool for a pattern that has just been opened.
 * @param {Header} header
 */
function welcome(header) {
  settings.document = header.document;
  [settings.drift, settings.selection, present.cursor] = [null, null, null];
  find("period", HTMLTextAreaElement).value = "";
  settings.tool = header.bounds ? "hand" : "pencil";
  camera.fit(areaOf(header.bounds));
}

async function refresh() {
  if (isFetching || !present.status) return;
  const viewport = camera.viewport();
  const { corner, level, columns, rows } = viewport;
  const wanted = [present.status.version, corner.x, corner.y, level, columns, rows].join();
  // The canvas is busy until it shows the latest status in the latest view.
  canvas.ariaBusy = String(wanted !== lastWanted);
  if (wanted === lastWanted) return;
  [lastWanted, isFetching] = [wanted, true];
  try {
    const frame = await api.frame(viewport, settings.drift);
    adoptTiling(frame.header);
    if (frame.header.document !== settings.document) welcome(frame.header);
    if (settings.ink >= frame.header.states.length) settings.ink = 1;
    camera.driftTo(BigInt(frame.header.generation));
    present.frame = frame;
  } catch (error) {
    complain(error);
  }
  isFetching = false;
  changed();
}

function resize() {
  const { width, height } = canvas.getBoundingClientRect();
  const [before, thisWindow] = [camera.middleOfCanvas(), [innerWidth, innerHeight, devicePixelRatio].join()];
  [canvas.width, canvas.height] = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  // When a bar comes or goes, the cells stay where they are.
  const after = camera.middleOfCanvas();
  if (thisWindow === lastWindow) camera.pan(before.x - after.x, before.y - after.y);
  lastWindow = thisWindow;
  paint();
  changed();
}

export function startBoard() {
  new ResizeObserver(resize).observe(canvas);
  resize();
  onChange(refresh);
  onChange(paint);
}
