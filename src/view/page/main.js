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

/** @param {Status} status */
function takeIn(status) {
  present.status = status;
  if (status.trouble && status.trouble.version > settings.troubleSeen) {
    settings.troubleSeen = status.trouble.version;
    say(status.trouble.message, "error");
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

onChange(showPanel);
startBoard();
bindControls();
listenToPointers();
listenForFiles();
listen();
