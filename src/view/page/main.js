/** Starts the page, and listens to the server for as long as it is open. */

import * as api from "./api.js";
import { startBoard } from "./board.js";
import { bindControls } from "./controls.js";
import { bindDialogs } from "./dialogs.js";
import { show } from "./dom.js";
import { bindFields } from "./fields.js";
import { listenForFiles } from "./files.js";
import { followFinding } from "./follow.js";
import { showLegend } from "./legend.js";
import { say } from "./messages.js";
import { showWayBack } from "./nearest.js";
import { showPanel } from "./panel.js";
import { listenToPointers } from "./pointer.js";
import { offerDrawings } from "./recovery.js";
import { changed, onChange, present } from "./state.js";

/** @import { Status } from "./types.js" */

/** A server that has gone is tried again this often, since a tunnel may come back. */
const RETRY_MS = 1000;

/** A drawing is fetched once it has not changed for this long. */
const KEEPSAKE_MS = 300;

let keepsakeTimer = 0;

async function keepDrawing() {
  const rle = await api.drawing().catch(() => present.keepsake);
  present.keepsake = rle?.size ? rle : null;
  changed();
}

/** @param {Status} status */
function takeIn(status) {
  const { notice, drawing_version } = status;
  if (drawing_version !== present.status?.drawing_version) {
    clearTimeout(keepsakeTimer);
    keepsakeTimer = setTimeout(keepDrawing, KEEPSAKE_MS);
  }
  // A notice from before this page was opened is no news.
  if (notice && present.status && notice.version > present.status.version) {
    say(notice.message, notice.is_error ? "error" : "note");
  }
  present.status = status;
  followFinding(status.finding);
}

async function listen() {
  for (let version = 0; ; ) {
    const status = await api.status(version).catch(() => null);
    version = status?.version ?? 0;
    show("gone", !status);
    changed();
    if (status) takeIn(status);
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

listenToPointers();
// The bars take their places before the board is measured.
showPanel();
for (const view of [showPanel, showLegend, showWayBack]) onChange(view);
startBoard();
bindControls();
bindFields();
bindDialogs();
offerDrawings();
listenForFiles();
listen();
