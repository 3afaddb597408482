import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsOf, view } from "./harness.js";

const GLIDER = ["1,0", "2,1", "0,2", "1,2", "2,2"];

test("the clipboard carries RLE", async (t) => {
  const v = await view(t, ["glider"]);
  await v.press("Control+a", "Control+c");
  await v.expect("message-text", "Copied the selection as RLE.");
  assert.deepEqual(cellsOf(await v.readClipboard()), GLIDER);
  await v.page.evaluate(() => navigator.clipboard.writeText("3o!"));
  await v.page.mouse.move(...(await v.at(1, 2)));
  await v.press("Control+v");
  await v.expect("selection-size", "3 × 1");
  await v.press("ArrowDown", "ArrowDown");
  assert.deepEqual(await v.cells(), [...GLIDER, "0,4", "1,4", "2,4"]);
});

test("cutting what was just pasted takes it alone, and leaves the cells under it", async (t) => {
  const v = await view(t, ["glider"]);
  await v.paste("o$$2bo!");
  await v.expect("selection-size", "3 × 3");
  await v.expect("population", "6");
  await v.tap("Cut");
  await v.expect("population", "5");
  assert.deepEqual([cellsOf(await v.readClipboard()), await v.cells()], [["0,0", "2,2"], GLIDER]);
});

test("a pattern pasted on a blank page brings its rule", async (t) => {
  const v = await view(t);
  await v.paste("#N Spark\nx = 2, y = 1, rule = WireWorld\nAC!");
  await v.expect("name", "Spark");
  assert.equal(await v.rule(), "WireWorld");
});

test("the word rule in a comment is no rule", async (t) => {
  const v = await view(t, ["--rule", "HighLife"]);
  await v.paste("#C As a rule, this blinks.\n3o!");
  await v.expect("population", "3");
  assert.equal(await v.rule(), "B36/S23");
});

test("a paste says when its rule is not the page's", async (t) => {
  const v = await view(t, ["glider"]);
  await v.paste("x = 1, y = 1, rule = B36/S23\no!");
  await v.expect("message-text", "The text is in the rule `B36/S23`, but its cells will run under B3/S23.");
  await v.paste("x = 2, y = 1, rule = WireWorld\nAC!");
  await v.expect("message-text", /in the rule `WireWorld`, and has states that B3\/S23 lacks; paste it on a new page/);
  assert.equal(await v.rule(), "B3/S23");
});

test("a paste ends following", async (t) => {
  const v = await view(t, ["glider"]);
  await v.tap("Follow");
  await v.expectOn("follow");
  await v.paste("3o!");
  await v.expectOn("follow", false);
});
