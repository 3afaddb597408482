/** The way back to the cells, from empty space or from far out. */

import * as api from "./api.js";
import * as camera from "./camera.js";
import { find, show, write } from "./dom.js";
import { complain } from "./messages.js";
import { areaOf, bitLength } from "./numbers.js";
import { imageOf } from "./samples.js";
import { changed, present, settings } from "./state.js";

/** A pattern of at most this many samples across is only a dot. */
const DOT = 3n;
/** A direction is worked out from this many of the leading bits of a distance. */
const BITS = 32;

let [lastAsked, isAsking] = ["", false];

const middle = () => camera.cellAt(camera.middleOfCanvas());

export async function goToNearest() {
  const cell = areaOf((await api.nearest(middle()).catch(complain)) ?? null);
  if (!cell) return;
  settings.drift = null;
  camera.centreOn(cell);
}

async function pointArrow() {
  const from = middle();
  const wanted = [present.status?.version, from.x, from.y].join();
  if (isAsking || wanted === lastAsked) return;
  [lastAsked, isAsking] = [wanted, true];
  const cell = areaOf(await api.nearest(from).catch(() => null));
  isAsking = false;
  changed();
  if (!cell) return;
  const [across, down] = [cell.x - from.x, cell.y - from.y];
  const excess = BigInt(Math.max(bitLength(across), bitLength(down), BITS) - BITS);
  find("arrow", SVGElement).style.rotate = `${Math.atan2(Number(down >> excess), Number(across >> excess))}rad`;
}

export function showWayBack() {
  const { frame } = present;
  const bounds = areaOf(frame?.header.bounds ?? null);
  if (!frame || !bounds) return show("lost", false);
  const isLost = imageOf(frame).share === 0;
  const isDot = frame.level > 0 && [bounds.width, bounds.height].every((side) => side <= DOT << BigInt(frame.level));
  show("lost", isLost || isDot);
  show("nearest", isLost);
  write("lost-text", isLost ? "The cells are out of view." : "The pattern is only a dot at this scale.");
  if (isLost) pointArrow();
}
