/** Offering the drawings that earlier runs left unsaved. */

import * as api from "./api.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { button, element, focusBoard, make, show, write } from "./dom.js";
import { act } from "./editor.js";
import { complain } from "./messages.js";
import { brief, counted } from "./numbers.js";
import { changed, onChange, settings } from "./state.js";
import { thumbnail } from "./thumbnail.js";

/** @import { LeftOver } from "./types.js" */

/** @type {LeftOver[]} */
let drawings = [];
const list = element("drawing-list");

async function refresh() {
  drawings = await api.leftOver().catch(() => drawings);
  changed();
}

/** @param {LeftOver} drawing */
async function open({ id }) {
  closeDialog();
  focusBoard();
  settings.hasDeclinedOffer = true;
  await act({ recover: id });
  await refresh();
}

/** @param {LeftOver[]} unwanted */
async function discard(unwanted) {
  if (!confirm(`Delete ${counted(unwanted.length, "drawing")} for good?`)) return;
  for (const drawing of unwanted) await api.discard(drawing).catch(complain);
  await showDrawings();
}

/**
 * Its words and its picture come later, since the file may be large.
 * @param {LeftOver} drawing
 */
function rowFor(drawing) {
  const when = new Date(drawing.modified * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const [name, facts, picture] = [make("strong", "Untitled"), make("small", "…"), thumbnail([0])];
  const choices = [button(() => open(drawing), "Open"), button(() => discard([drawing]), "Discard")];
  choices[0].className = "outlined";
  const describe = async () => {
    const preview = await api.preview(drawing).catch((error) => void facts.replaceChildren(error.message));
    if (!preview) return;
    name.replaceChildren(preview.name ?? "Untitled");
    facts.replaceChildren(
      `${counted(preview.population, "cell")} in ${preview.rule}, generation ${brief(preview.generation)}`,
    );
    picture.replaceWith(thumbnail(preview.thumbnail));
  };
  return { row: make("li", picture, make("p", name, facts, make("small", when)), ...choices), describe };
}

export async function showDrawings() {
  await refresh();
  if (drawings.length === 0) return closeDialog();
  const rows = drawings.map(rowFor);
  list.replaceChildren(...rows.map(({ row }) => row));
  show("discard-all", drawings.length > 1);
  openDialog("recovery");
  for (const { row, describe } of rows) if (row.checkVisibility()) await describe();
}

export function offerDrawings() {
  element("discard-all").addEventListener("click", () => discard(drawings));
  onChange(() => {
    write("offer-text", `You have ${counted(drawings.length, "unsaved drawing")} from earlier.`);
    show("offer", drawings.length > 0 && !settings.hasDeclinedOffer);
    show("recover", drawings.length > 0);
  });
  refresh();
}
