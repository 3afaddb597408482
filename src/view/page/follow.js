/** Following a ship: the engine proves its velocity, and the view then moves at that. */

import { centreOn } from "./camera.js";
import { act } from "./editor.js";
import { say } from "./messages.js";
import { areaOf } from "./numbers.js";
import { present, settings } from "./state.js";

/** @import { Finding } from "./types.js" */

/** The status's version when the user asked, until the answer comes. @type {number | null} */
let askedAt = null;

export function identify() {
  askedAt = null;
  act({ identify: settings.selection });
}

export function toggleFollowing() {
  if (settings.drift) {
    settings.drift = null;
  } else {
    identify();
    askedAt = present.status?.version ?? 0;
  }
}

/** @param {Finding | null} finding */
export function followIfAsked(finding) {
  if (askedAt === null || !finding || finding.version <= askedAt) return;
  askedAt = null;
  const [{ velocity }, bounds] = [finding, areaOf(finding.bounds)];
  if (!velocity && !finding.is_proved)
    return say("No velocity was proved in the time allowed, so there is nothing to follow.");
  if (!velocity || !bounds) return say("This does not move as one. Select a single ship, and then follow it.");
  const by = { x: BigInt(velocity.x), y: BigInt(velocity.y) };
  settings.drift = { by, period: BigInt(velocity.period), since: BigInt(finding.generation) };
  settings.selection = null;
  centreOn(bounds);
}
