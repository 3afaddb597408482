import assert from "node:assert/strict";
import { test } from "node:test";
import { view } from "./harness.js";

const GLIDER = ["1,0", "2,1", "0,2", "1,2", "2,2"];

test("a glider drawn on the blank page flies", async (t) => {
  const v = await view(t);
  await v.expect("blank", /Draw some cells/);
  await v.click([1, 0], [2, 1]);
  await v.drag([0, 2], [2, 2]);
  assert.deepEqual(await v.cells(), GLIDER);
  await v.press("n", "n", "n", "n");
  await v.expect("generation", "4");
  assert.deepEqual(await v.cells(), ["2,1", "3,2", "1,3", "2,3", "3,3"]);
});

test("a stroke is one step of undo, and the pencil and the eraser both erase", async (t) => {
  const v = await view(t);
  await v.drag([-5, 0], [5, 0], [5, 4]);
  await v.expect("population", "15");
  await v.click([0, 0]);
  await v.tap("Eraser");
  await v.drag([5, 1], [5, 6]);
  for (const [key, population] of [
    ["", "10"],
    ["z", "14"],
    ["z", "15"],
    ["z", "0"],
    ["y", "15"],
  ]) {
    if (key) await v.press(`Control+${key}`);
    await v.expect("population", population);
  }
});

test("a selection moves, turns, flips and is deleted", async (t) => {
  const v = await view(t, ["glider"]);
  await v.tap("Select");
  await v.drag([0, 0], [2, 2]);
  await v.expect("selection-size", "3 × 3");
  await v.drag([1, 1], [3, 1], [5, 2]);
  assert.deepEqual(await v.cells(), ["5,1", "6,2", "4,3", "5,3", "6,3"]);
  for (const [button, cells] of [
    ["Turn", ["4,1", "4,2", "6,2", "4,3", "5,3"]],
    ["Flip ↔", ["6,1", "4,2", "6,2", "5,3", "6,3"]],
    ["Flip ↕", ["5,1", "6,1", "4,2", "6,2", "6,3"]],
    ["Delete", []],
  ]) {
    await v.tap(button);
    assert.deepEqual(await v.cells(), cells, button);
  }
});

test("random fill takes a density and a state", async (t) => {
  const v = await view(t, ["--rule", "WireWorld"]);
  await v.tap("Random");
  await v.expect("population", /^[456]\d\d$/);
  await v.page.getByRole("combobox", { name: "State" }).selectOption("3");
  await v.page.getByLabel("The density of a random fill").selectOption("1");
  await v.tap("Fill");
  await v.expect("population", "1,024");
  assert.match(String((await v.download("RLE")).bytes), /\n32C\$32C/);
  await v.press("Escape");
  assert.deepEqual(await v.colourAt(0, 0), [255, 128, 0]);
});

test("the keyboard alone draws, selects and reaches every control", async (t) => {
  const v = await view(t);
  await v.press("Enter", "ArrowRight", "Enter", "ArrowRight", "Enter");
  await v.press("Shift+ArrowLeft", "Delete");
  assert.deepEqual(await v.cells(), ["0,0"]);
  const unnamed = await v.page.locator("body").ariaSnapshot();
  assert.doesNotMatch(unnamed, /- (button|textbox|combobox)(:| \[|$)/m);
  await v.button("Identify the selection").focus();
  await v.press("Space");
  await v.expect("headline", "The selection has no live cells.");
  await v.press("?");
  await v.expect("keys", /Ctrl\+ZUndo/);
});

test("a reload loses nothing", async (t) => {
  const v = await view(t, ["glider"]);
  await v.press("p", "-", "t");
  await v.click([5, 5]);
  await v.press("Control+a");
  const place = await v.at(5, 5);
  await v.page.reload();
  await v.settle();
  await v.expect("selection-size", "6 × 6");
  assert.deepEqual([await v.at(5, 5), await v.colourAt(-3, 0)], [place, [15, 18, 26]]);
  await v.tap("Undo");
  assert.deepEqual(await v.cells(), GLIDER);
});

test("running, opening and a new page can all be undone", async (t) => {
  const v = await view(t);
  await v.click([0, 0]);
  await v.press("n", "n");
  await v.tap("Examples", "Pulsar");
  await v.expect("population", "48");
  await v.tap("New");
  await v.settle();
  await v.press("Control+z", "Control+z", "Control+z");
  assert.deepEqual(await v.cells(), ["0,0"]);
});

test("going back past a drawing says so, and drops what was found of it", async (t) => {
  const v = await view(t, ["glider"]);
  await v.press("n");
  await v.expect("generation", "1");
  await v.press("Control+a", "Delete", "Escape", "i");
  await v.expect("headline", /no live cells/);
  await v.press("b");
  await v.expect("message-text", /Undo brings it back/);
  await v.expectHidden("finding");
});

test("drawing stops the view from following a fast ship", async (t) => {
  const v = await view(t, ["glider"]);
  await v.press("l");
  await v.expectOn("follow");
  await v.press(..."]".repeat(37), "p", "Space");
  await v.expect("generation", /,/);
  await v.page.mouse.move(200, 200);
  await v.page.mouse.down();
  await v.page.mouse.move(232, 200, { steps: 20 });
  await v.page.mouse.up();
  await v.expect("population", "7");
});

test("Random and Paste work where the view is", async (t) => {
  const v = await view(t);
  await v.press("d");
  await v.page.mouse.move(400, 400);
  await v.field("x").fill("5000");
  await v.press("Enter");
  await v.expect("place", /x [45],\d{3}/);
  await v.press("d");
  const columns = (await v.cells()).map((cell) => Number.parseInt(cell, 10));
  assert.ok(columns.some((x) => x < 100) && columns.some((x) => x > 4900));
});

test("Fill fills the selection even when that is out of view, and shows it", async (t) => {
  const v = await view(t);
  await v.tap("Select");
  await v.drag([0, 0], [3, 1]);
  await v.field("The density of a random fill").selectOption("1");
  await v.enter("x", "5000");
  await v.tap("Fill");
  assert.deepEqual(await v.cells(), ["0,0", "1,0", "2,0", "3,0", "0,1", "1,1", "2,1", "3,1"]);
  await v.expectHidden("lost");
});

test("Enter draws, whichever control was last clicked", async (t) => {
  const v = await view(t);
  const visits = [["Zoom in"], ["Download", "Download"], ["Help and keys", "Close"], ["Examples", "Close"], ["New"]];
  for (const controls of visits) {
    await v.tap(...controls);
    await v.press("Enter");
    await v.expect("population", "1");
    await v.press("Enter");
    await v.expect("population", "0");
  }
  await v.expect("scale", "24 pixels a cell");
});

test("the legend names the states, and picks one to draw in", async (t) => {
  const v = await view(t, ["--rule", "WireWorld"]);
  await v.expect("legend", /^0 .+1 .*head.*2 .*tail.*3 .+$/);
  await v.tap(/^3 /);
  await v.click([0, 0]);
  assert.deepEqual(await v.colourAt(0, 0), [255, 128, 0]);
  await v.enter("Rule", "Life");
  await v.expectHidden("legend");
});
