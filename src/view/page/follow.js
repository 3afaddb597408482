/** Identifying, and following a ship: the engine proves its velocity, and the view then moves at that. */

import { centreOn } from "./camera.js";
import { revealPanel } from "./dialogs.js";
import { find } from "./dom.js";
import { act } from "./editor.js";
import { say } from "./messages.js";
import { areaOf } from "./numbers.js";
import { present, settings } from "./state.js";

/** @import { Finding } from "./types.js" */

/** The status's version when the user asked to follow, until the answer comes. @type {number | null} */
let askedAt = null;

/** @param {boolean} follows */
function search(follows) {
  const { status } = present;
  const period = find("period", HTMLTextAreaElement).value.trim() || null;
  askedAt = follows ? (status?.version ?? 0) : null;
  act({ identify: { area: settings.selection, seconds: settings.seconds, period, follows } });
  if (status?.progress?.work === "running" && !status.playing) say("It will be identified when the run ends.");
}

export function identify() {
  revealPanel();
  search(false);
}

export function toggleFollowing() {
  if (settings.drift) settings.drift = null;
  else search(true);
}

/**
 * Why there is nothing to follow, and what to do.
 * @param {Finding} finding
 */
function advice({ is_proved, is_empty, area }) {
  if (is_empty) return `There are no cells ${area ? "in the selection " : ""}to follow.`;
  const { edges, rule } = present.frame?.header ?? {};
  if (edges?.columns && edges.rows) {
    const grid = rule?.slice(rule.lastIndexOf(":"));
    return `Nothing travels for ever on a bounded grid. Fit shows all of it, or take ${grid} off the Rule to follow a ship.`;
  }
  if (!is_proved) return "No velocity was proved. Under “What is it?”, search for longer or give a period to try.";
  return `${area ? "The selection" : "This"} does not travel as one. Select a single ship, and then follow it.`;
}

/** @param {Finding | null} finding The status's, which any change of cells or of rule takes away. */
export function followFinding(finding) {
  if (!finding) settings.drift = null;
  if (askedAt === null || !finding || finding.version <= askedAt) return;
  askedAt = null;
  const [{ velocity }, focus] = [finding, areaOf(finding.focus)];
  if (!velocity || !focus) return say(advice(finding));
  const by = { x: BigInt(velocity.x), y: BigInt(velocity.y) };
  settings.drift = { by, period: BigInt(velocity.period), since: BigInt(finding.generation) };
  settings.selection = null;
  centreOn(focus);
}
