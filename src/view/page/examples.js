/** The dialog of built-in patterns. */

import * as api from "./api.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { button, element, focusBoard } from "./dom.js";
import { act } from "./editor.js";
import { complain } from "./messages.js";
import { thumbnail } from "./thumbnail.js";

/** @param {string} builtin */
function choose(builtin) {
  closeDialog();
  focusBoard();
  act({ builtin });
}

export async function showExamples() {
  const examples = await api.builtins().catch(complain);
  if (!examples) return;
  const buttons = examples.map(({ id, description, preview }) =>
    Object.assign(
      button(() => choose(id), thumbnail(preview.thumbnail), preview.name ?? id),
      { title: description },
    ),
  );
  element("example-list").replaceChildren(...buttons);
  openDialog("examples");
}
