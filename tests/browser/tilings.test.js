import assert from "node:assert/strict";
import { test } from "node:test";
import { view } from "./harness.js";

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

test("hexagons are drawn and clicked on their own grid", async (t) => {
  const v = await view(t, ["o!", "--rule", "B2o/S2m34H"]);
  await v.tap("Pencil");
  await v.click([1, 1], [-1, 0], [3, -4]);
  assert.deepEqual(await v.cells(), ["3,-4", "-1,0", "0,0", "1,1"]);
  const [middle, east, southEast, south] = await Promise.all([v.at(0, 0), v.at(1, 0), v.at(1, 1), v.at(0, 1)]);
  for (const other of [southEast, south]) assert.ok(Math.abs(distance(middle, other) - distance(middle, east)) < 1.5);
  // A hexagon's top vertex is further from its middle than its sides are.
  const reach = 0.53 * distance(middle, east);
  assert.deepEqual(await v.colourAt(3, -4, [0, -reach + 2]), await v.colourAt(3, -4));
  assert.notDeepEqual(await v.colourAt(3, -4, [reach + 1, 0]), await v.colourAt(3, -4));
});

test("a triangle points down or up, and a click near its base is within it", async (t) => {
  const v = await view(t, ["o5bo$5bo!", "--rule", "R1,C0,S0-3,B4,NL"]);
  await v.settle();
  const [[x, y], [nextX], [, belowY]] = await Promise.all([v.at(0, 0), v.at(1, 0), v.at(0, 1)]);
  const corner = [0.6 * (nextX - x), -0.4 * (belowY - y)];
  assert.deepEqual(await v.colourAt(0, 0, corner), await v.colourAt(0, 0));
  assert.notDeepEqual(await v.colourAt(0, 0, [corner[0], -corner[1]]), await v.colourAt(0, 0));
  await v.tap("Pencil");
  await v.point(x + corner[0], y + corner[1]);
  await v.expect("population", "2");
});

test("under Larger than Life a cell's fate is told without a count", async (t) => {
  const v = await view(t, ["2o!", "--rule", "R3,C0,S,B2,N@380000000000"]);
  await v.settle();
  await v.page.mouse.move(...(await v.at(1, 3)));
  await v.expect("cell", "Dead: will be born");
  await v.press("n");
  await v.expect("cell", "Alive: will die");
});
