/** The main jobs from end to end, with nothing but the pointer, in Firefox and by touch. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsOf, PHONE, TABLET, view } from "./harness.js";

const SETTINGS = { "in Firefox": { browser: "firefox" }, "on a phone": PHONE, "on a tablet": TABLET };

for (const [where, options] of Object.entries(SETTINGS)) {
  test(`a glider is drawn, run, identified and downloaded ${where}`, async (t) => {
    const v = await view(t, [], options);
    await v.click([1, 0], [2, 1], [-3, -3]);
    await v.tap("Undo");
    await v.drag([0, 2], [2, 2]);
    await v.tap(...Array(4).fill("Step forward"));
    await v.openPanel();
    await v.expect("generation", "4");
    await v.tap("Identify the pattern");
    await v.expect("facts", /glider/);
    await v.enter("Generation", "8");
    assert.deepEqual(await v.cells(), ["3,2", "4,3", "2,4", "3,4", "4,4"]);
  });

  test(`an example is opened, played and fitted ${where}`, async (t) => {
    const v = await view(t, [], options);
    await v.tap("Examples", "Gosper glider gun");
    await v.expect("name", "Gosper glider gun");
    await v.tap("Play");
    await v.expect("play-label", "Pause");
    await v.tap("Pause");
    await v.enter("Generation", "2^40");
    await v.openPanel();
    await v.expect("population", "183,251,938,004");
    await v.enter("Rule", "B3/S23");
    await v.tap("Fit");
    await v.expect("scale", /^2\^(29|30) cells a pixel$/);
  });

  test(`cells are selected, copied, moved and pasted ${where}`, async (t) => {
    const v = await view(t, ["3o!"], options);
    await v.tap(/^(Select )?all$/i, "Copy");
    await v.expect("message-text", "Copied the selection as RLE.");
    assert.deepEqual(cellsOf(await v.readClipboard()), ["0,0", "1,0", "2,0"]);
    await v.drag([1, 0], [1, -1], [1, -3]);
    await v.tap("Turn");
    await v.click([1, 1]);
    await v.tap("Paste");
    await v.openPanel();
    await v.expect("population", "6");
  });

  test(`a file is opened, and a drawing on it outlasts the server ${where}`, async (t) => {
    const first = await view(t, [], options);
    await first.drop({ "pair.rle": "2o!" });
    await first.tap("Pencil");
    await first.click([2, 0]);
    await first.kill();
    const v = await view(t, [], { ...options, state: first.state });
    await v.tap("Show", v.page.locator("#drawing-list").getByText("Open"));
    await v.expect("name", "pair.rle");
    assert.deepEqual(await v.cells(), ["0,0", "1,0", "2,0"]);
  });
}
