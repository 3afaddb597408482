import assert from "node:assert/strict";
import { test } from "node:test";
import { hashlife, near, view } from "./harness.js";

test("it identifies the pattern or the selection, in the command's words", async (t) => {
  const v = await view(t, ["gun"]);
  await v.tap("Identify the pattern");
  await v.expect("headline", hashlife(["period", "gun"]).split("\n")[0].replace("gun", "The pattern"));
  await v.press("s");
  await v.drag([-1, 3], [2, 6]);
  await v.tap("Identify the selection");
  await v.expect("headline", "The selection is a still life.");
  await v.expect("facts", /Known asblock/);
  await v.drag([8, 0], [18, 8]);
  await v.expectHidden("finding");
});

test("an oscillator gets its infobox and a map of its cells' periods", async (t) => {
  const v = await view(t, ["pulsar"]);
  await v.tap("Identify the pattern");
  await v.expect("facts", /Stator24Rotor64.*SymmetryD8_1Least ruleB3ainq/);
  await v.page.locator("#period-map").waitFor();
  await v.drop({ "glider.rle": "bo$2bo$3o!" });
  await v.tap("Identify the pattern");
  await v.expect("headline", /spaceship/);
  await v.expectHidden("period-map");
});

test("a search takes the time that is chosen, and a period to try", async (t) => {
  const v = await view(t, ["2o$o2bo!", "--rule", "Seeds"]);
  await v.field("Search for").selectOption("2 seconds");
  const [request] = await Promise.all([v.page.waitForRequest(/act$/), v.tap("Identify the pattern")]);
  assert.equal(JSON.parse(request.postData()).identify.seconds, 2);
  await v.expect("facts", /Provedno/);
  await v.drop({ "p15.rle": "10o!" });
  await v.enter("Period to try", "soon");
  await v.expect("message-text", /`soon`/);
  await v.enter("Period to try", "30");
  await v.expect("headline", /period 15/);
  await v.tap("New", "Follow");
  await v.expect("message-text", "There are no cells to follow.");
  assert.equal(await v.field("Period to try").inputValue(), "");
});

test("Identify waits for a Go to, and a Go to that is stopped says so", async (t) => {
  const v = await view(t, ["2o$o2bo!", "--rule", "Seeds"]);
  await v.enter("Generation", "2^60");
  await v.expect("progress", /Running/);
  await v.tap("Identify the pattern");
  await v.expect("message-text", "It will be identified when the run ends.");
  await v.expect("progress", /Running/);
  await v.tap("Stop");
  await v.expect("message-text", /^The run was stopped at generation [\d,]+\.$/);
});

test("a followed ship stays in place", async (t) => {
  const v = await view(t, ["glider"]);
  await v.tap("Follow");
  await v.expectOn("follow");
  const place = await v.at(1, 0);
  await v.enter("Generation", "2^100");
  await v.expect("generation", /10\^30/);
  near(await v.at(2n ** 98n + 1n, 2n ** 98n), place);
  assert.deepEqual(await v.colourAt(2n ** 98n + 1n, 2n ** 98n), [16, 24, 48]);
});

test("following a rake that has run centres its engine", async (t) => {
  const v = await view(t, ["space-rake"]);
  const engine = JSON.parse(hashlife(["period", "space-rake", "--json"])).displacement;
  await v.enter("Generation", "4000");
  await v.expect("generation", "4,000");
  await v.tap("Follow");
  await v.expectOn("follow");
  await v.settle();
  const { x, y, width, height } = await v.page.locator("#board").boundingBox();
  const place = [engine.dx, engine.dy].map((shift) => 10 + 200 * Number(shift));
  near(await v.at(...place), [x + width / 2, y + height / 2], height / 2);
});

test("on a torus, Follow gives advice that works", async (t) => {
  const v = await view(t, ["glider", "--rule", "B3/S23:T20,20"]);
  await v.tap("Follow");
  await v.expect("message-text", /take :T20,20 off the Rule to follow a ship/);
  await v.enter("Rule", "B3/S23");
  await v.tap("Follow");
  await v.expectOn("follow");
});
