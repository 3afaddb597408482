/** Starts the page, and listens to the server for as long as it is open. */

import * as api from "./api.js";
import { startBoard } from "./board.js";
import { bindControls } from "./controls.js";
import { listenForFiles } from "./files.js";
import { followIfAsked } from "./follow.js";
import { say, showGone } from "./messages.js";
import { showPanel } from "./panel.js";
import { listenToPointers } from "./pointer.js";
import { changed, onChange, present, settings } from "./state.js";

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
  const { notice, drawn_at } = status;
  if (drawn_at !== present.status?.drawn_at) {
    clearTimeout(keepsakeTimer);
    keepsakeTimer = setTimeout(keepDrawing, KEEPSAKE_MS);
  }
  present.status = status;
  if (notice && notice.version > settings.noticeSeen) {
    settings.noticeSeen = notice.version;
    say(notice.message, notice.is_error ? "error" : "note");
  }
  followIfAsked(status.finding);
}

async function listen() {
  for (let version = 0; ; ) {
    const status = await api.status(version).catch(() => null);
    version = status?.version ?? 0;
    showGone(!status);
    changed();
    if (status) takeIn(status);
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

listenToPointers();
onChange(showPanel);
startBoard();
bindControls();
listenForFiles();
listen();
