import assert from "node:assert/strict";
import { test } from "node:test";
import { hashlife, view } from "./harness.js";

const [INK, PAPER] = [
  [16, 24, 48],
  [255, 255, 255],
];
const near = (a, b) => assert.ok(Math.hypot(a[0] - b[0], a[1] - b[1]) <= 2, `${a} is not near ${b}`);

test("it steps, goes back, plays and pauses", async (t) => {
  const v = await view(t, ["blinker"]);
  assert.deepEqual([await v.colourAt(0, 0), await v.colourAt(1, 1)], [INK, PAPER]);
  await v.button("Step forward").click();
  await v.expect("generation", "1");
  assert.deepEqual([await v.colourAt(0, 0), await v.colourAt(1, 1)], [PAPER, INK]);
  await v.press("n", "n", "n", "b");
  await v.expect("generation", "3");
  await v.button("Play").click();
  await v.expect("generation", /^\d\d/);
  await v.press("Space");
  await v.expect("play-label", "Play");
  await v.expect("plot-caption", /^3 cells, in generations 0 to \d\d/);
  await v.press("Home");
  await v.expect("generation", "0");
});

test("the speed doubles, and play then takes longer steps", async (t) => {
  const v = await view(t, ["gun"]);
  await v.press(..."]".repeat(37));
  await v.expect("speed", "2^40 a second");
  await v.press("Shift+N");
  await v.expect("generation", "34,359,738,368");
  await v.press("Space");
  await v.expect("generation", /^\d{3},\d{3},\d{3},\d{3}|^\d{1,3}(,\d{3}){4}/);
});

test("it goes to any generation and any cell", async (t) => {
  const v = await view(t, ["glider"]);
  await v.enter("Generation", "2^1002");
  await v.expect("generation", "4.286… × 10^301");
  await v.expect("lost", /out of view/);
  await v.enter("x", "2^1000");
  await v.enter("y", "2^1000");
  const far = 2n ** 1000n;
  assert.deepEqual([await v.colourAt(far + 1n, far), await v.colourAt(far, far)], [INK, PAPER]);
  await v.enter("Generation", "soon");
  await v.expect("message-text", /`soon`/);
});

test("it fits a universe 2^1000 wide", async (t) => {
  const v = await view(t, ["gun"]);
  await v.enter("Generation", "2^1002");
  await v.expect("population", "7.143… × 10^300");
  await v.press("f");
  await v.expect("scale", "2^991 cells a pixel");
  const [middle, step] = [2n ** 999n, 2n ** 991n];
  const across = await Promise.all([-1n, 0n, 1n].map((by) => v.colourAt(middle + by * step, middle)));
  assert.ok(across.some(([red]) => red < 100));
  assert.deepEqual(await v.colourAt(middle + 20n * step, middle), PAPER);
});

test("dragging pans, and the wheel zooms about the pointer", async (t) => {
  const v = await view(t, ["gun"]);
  const target = await v.at(15, 7);
  await v.drag([10, 4], [15, 7]);
  near(await v.at(10, 4), target);
  await v.expect("place", /x 10\s+y 4/);
  await v.page.mouse.wheel(0, 100);
  await v.expect("scale", "12 pixels a cell");
  await v.page.keyboard.down("Control");
  await v.page.mouse.wheel(0, -20);
  await v.expect("scale", "16 pixels a cell");
  near(await v.at(10, 4), target);
});

test("one finger draws, and two pinch without drawing", async (t) => {
  const v = await view(t, [], { hasTouch: true, viewport: { width: 768, height: 1024 } });
  await v.page.touchscreen.tap(...(await v.at(2, 3)));
  await v.expect("population", "1");
  const browser = await v.page.context().newCDPSession(v.page);
  const touch = (type, ...places) =>
    browser.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((x, id) => ({ x, y: 300, id })) });
  await touch("touchStart", 360);
  await touch("touchStart", 360, 440);
  await touch("touchMove", 320, 480);
  await touch("touchEnd");
  await v.expect("scale", "48 pixels a cell");
  assert.deepEqual(await v.cells(), ["2,3"]);
});

test("a followed ship stays in place", async (t) => {
  const v = await view(t, ["glider"]);
  await v.button("Follow").click();
  await v.page.locator("[data-command=follow][aria-pressed=true]").waitFor();
  const place = await v.at(1, 0);
  await v.enter("Generation", "2^100");
  await v.expect("generation", /10\^30/);
  near(await v.at(2n ** 98n + 1n, 2n ** 98n), place);
  assert.deepEqual(await v.colourAt(2n ** 98n + 1n, 2n ** 98n), INK);
});

test("the view answers during a slow step, which can be stopped", async (t) => {
  const v = await view(t, ["2o$o2bo!", "--rule", "Seeds"]);
  await v.enter("Generation", "2^60");
  await v.expect("progress", /Running/);
  await v.press("-");
  await v.expect("scale", "24 pixels a cell");
  assert.ok((await v.download("Macrocell")).bytes.includes("[M2]"));
  await v.button("Stop").click();
  await v.page.locator("#progress").waitFor({ state: "hidden" });
  await v.press("Home");
  await v.expect("population", "4");
});

test("it identifies the pattern or the selection, in the command's words", async (t) => {
  const v = await view(t, ["gun"]);
  await v.button("Identify the pattern").click();
  await v.expect("headline", hashlife(["period", "gun"]).split("\n")[0].replace("gun", "The pattern"));
  await v.press("s");
  await v.drag([-1, 3], [2, 6]);
  await v.button("Identify the selection").click();
  await v.expect("headline", "The selection is a still life.");
  await v.expect("facts", /Known asblock/);
});

test("a learner sees each cell's neighbours and its fate", async (t) => {
  const v = await view(t, ["blinker"]);
  for (const [cell, words] of [
    [[1, 1], "Dead, 3 live neighbours: will be born"],
    [[0, 0], "Alive, 1 live neighbour: will die"],
    [[1, 0], "Alive, 2 live neighbours"],
  ]) {
    await v.page.mouse.move(...(await v.at(...cell)));
    await v.expect("cell", words);
  }
  await v.button("Mark births and deaths").click();
  assert.deepEqual([await v.colourAt(1, 1), await v.colourAt(1, 0)], [[0, 158, 115], INK]);
  assert.notDeepEqual(await v.colourAt(0, 0), INK);
});
