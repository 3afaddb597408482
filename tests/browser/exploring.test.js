import assert from "node:assert/strict";
import { test } from "node:test";
import { near, TABLET, view } from "./harness.js";

const [INK, PAPER] = [
  [16, 24, 48],
  [255, 255, 255],
];

test("it steps, goes back, plays and pauses", async (t) => {
  const v = await view(t, ["blinker"]);
  assert.deepEqual([await v.colourAt(0, 0), await v.colourAt(1, 1)], [INK, PAPER]);
  await v.tap("Step forward");
  await v.expect("generation", "1");
  assert.deepEqual([await v.colourAt(0, 0), await v.colourAt(1, 1)], [PAPER, INK]);
  await v.press("n", "n", "n", "b");
  await v.expect("generation", "3");
  await v.tap("Play");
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
  await v.expect("speed", "2^40 gens a second");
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
  await v.expect("scale", "16 pixels a cell");
  await v.page.keyboard.down("Control");
  await v.page.mouse.wheel(0, -20);
  await v.expect("scale", "24 pixels a cell");
  near(await v.at(10, 4), target);
});

test("one finger draws, and two pinch without drawing", async (t) => {
  const v = await view(t, [], TABLET);
  await v.click([2, 3]);
  await v.expect("population", "1");
  await v.touch(...[[260], [260, 340], [220, 380]].map((fingers) => fingers.map((x) => [x, 300])));
  await v.expect("scale", "48 pixels a cell");
  assert.deepEqual(await v.cells(), ["2,3"]);
});

test("the view answers during a slow step, which can be stopped", async (t) => {
  const v = await view(t, ["2o$o2bo!", "--rule", "Seeds"]);
  await v.enter("Generation", "2^60");
  await v.expect("progress", /Running/);
  await v.press("-");
  await v.expect("scale", "24 pixels a cell");
  assert.ok((await v.download("Macrocell")).bytes.includes("[M2]"));
  await v.tap("Stop");
  await v.expectHidden("progress");
  await v.press("Home");
  await v.expect("population", "4");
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
  await v.tap("Mark births and deaths");
  assert.deepEqual([await v.colourAt(1, 1), await v.colourAt(1, 0)], [[0, 158, 115], INK]);
  assert.notDeepEqual(await v.colourAt(0, 0), INK);
});

test("a mark of death leaves the cell's state to be seen", async (t) => {
  for (const rule of ["WireWorld", "Brian's Brain"]) {
    const v = await view(t, ["AB!", "--rule", rule]);
    const colours = async () => [await v.colourAt(0, 0, [-10, 0]), await v.colourAt(0, 0)];
    const [edge, middle] = await colours();
    await v.tap("Mark births and deaths");
    const marked = await colours();
    assert.deepEqual(marked[0], edge);
    assert.notDeepEqual(marked[1], middle);
  }
});

test("each example opens from its name", async (t) => {
  const v = await view(t);
  await v.tap("Examples");
  await v.expect("example-list", /Gosper glider gun/);
  const names = await v.page.locator("#example-list button").allTextContents();
  await v.tap("Close");
  for (const name of new Set(["Gosper glider gun", ...names.filter((_, place) => place % 5 === 0)])) {
    await v.tap("Examples", name);
    await v.expect("name", name);
  }
});

test("the buttons of zoom and speed stay under the pointer", async (t) => {
  const v = await view(t, ["gun"]);
  for (const [name, id, reading] of [
    ["Zoom out", "scale", "2^22 cells a pixel"],
    ["Twice as fast", "speed", "2^33 gens a second"],
  ]) {
    const place = await v.aim(name);
    for (let clicks = 0; clicks < 30; clicks++) await v.point(...place);
    await v.expect(id, reading);
    assert.deepEqual(await v.aim(name), place);
  }
});

test("a new pattern starts at the usual speed, and a new tab without old errors", async (t) => {
  const v = await view(t, ["#CXRLE Gen=9\n3o!"]);
  await v.enter("Generation", "2");
  await v.expect("message-text", /starts at generation 9/);
  await v.tap("Twice as fast", "Twice as fast");
  await v.expect("speed", "32 gens a second");
  v.page = await v.page.context().newPage();
  await v.page.goto(v.url);
  await v.expectHidden("message");
  await v.tap("Examples", "Pulsar");
  await v.expect("speed", "8 gens a second");
});

test("an arrow points from empty space to the nearest cells, and leads there", async (t) => {
  const v = await view(t, ["2o999998b2o$2o999998b2o!"]);
  await v.type("x", "1000000");
  await v.enter("y", "2^80");
  await v.expect("lost", /out of view/);
  await v.page.waitForFunction(() => document.getElementById("arrow").style.rotate.startsWith("-1.57"));
  await v.tap("Nearest cells");
  assert.deepEqual(await v.colourAt(1_000_000, 0), INK);
  await v.expectHidden("lost");
});

test("from far out, one press brings the pattern back", async (t) => {
  const v = await view(t, ["gun"]);
  await v.press(...Array(20).fill("PageUp"));
  await v.expect("lost", /only a dot/);
  await v.tap("Show all");
  await v.expect("scale", "24 pixels a cell");
});
