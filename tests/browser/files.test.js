import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { cellsOf, hashlife, view } from "./harness.js";

const FUSE =
  "@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1,2,1,2\n@COLORS\n2 200 0 0";

test("a dropped file opens, and its words stay text", async (t) => {
  const v = await view(t);
  await v.drop({ "a.rle": "#N <b>Bold</b>\n#C <img src=x onerror=alert(1)>\nx = 3, y = 1\n3o!" });
  await v.expect("name", "<b>Bold</b>");
  await v.expect("about-text", "<img src=x onerror=alert(1)>");
  const { name, bytes } = await v.download("RLE");
  assert.deepEqual([name, cellsOf(bytes)], ["b-Bold-b.rle", ["0,0", "1,0", "2,0"]]);
});

test("a chosen file opens, and a rule file may come with it", async (t) => {
  const v = await view(t);
  const [chooser] = await Promise.all([v.page.waitForEvent("filechooser"), v.tap("Open")]);
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await chooser.setFiles([file("lit.rle", "x = 4, y = 1, rule = Fuse\nB3A!"), file("Fuse.rule", FUSE)]);
  await v.expect("name", "lit.rle");
  await v.press("n");
  await v.expect("generation", "1");
  assert.deepEqual(await v.colourAt(1, 0), [200, 0, 0]);
});

test("a bad file or rule gets a plain message, and the pattern stays", async (t) => {
  const v = await view(t, ["glider"]);
  await v.drop({ "broken.rle": "x = 3, y = 3\nbo$2b%$3o!" });
  await v.expect("message-text", /^broken\.rle, line 2: `%` is not part of a run/);
  await v.enter("Rule", "B9/S1");
  await v.expect("message-text", /^Rule `B9\/S1`/);
  const rule = v.field("Rule");
  assert.deepEqual([await rule.inputValue(), (await v.cells()).length], ["B3/S23", 5]);
  await rule.fill("B2/S");
  await v.press("Escape");
  assert.equal(await rule.inputValue(), "B3/S23");
  await v.enter("Rule", "highlife");
  assert.equal(await rule.inputValue(), "B36/S23");
});

test("a huge pattern downloads as macrocell and as a picture", async (t) => {
  const v = await view(t, ["gun"]);
  await v.enter("Generation", "2^40");
  await v.expect("population", "183,251,938,004");
  const { name, bytes } = await v.download("Macrocell");
  const report = JSON.parse(hashlife(["advance", "-", "--gens", "0", "--json"], bytes));
  assert.deepEqual([name, report.population], ["Gosper-glider-gun.mc", "183251938004"]);
  const picture = (await v.download("PNG")).bytes;
  const { width } = await v.page.locator("#board").boundingBox();
  assert.deepEqual([picture.toString("latin1", 1, 4), picture.readUint32BE(16)], ["PNG", Math.round(width)]);
  await v.press("Control+s");
  await v.expect("message-text", /too many for RLE/);
});

test("when the server has gone the page says so, and still has the drawing", async (t) => {
  const v = await view(t);
  await v.click([4, 2], [9, 9]);
  await v.press("Control+z", "n");
  await v.page.reload();
  await v.page.locator("#keepsake:not([hidden])").waitFor({ state: "attached" });
  await v.kill();
  await v.expect("gone", /The viewer has stopped/);
  const { bytes } = await v.downloadOf(() => v.button("Download your last drawing").click());
  assert.deepEqual(cellsOf(bytes), ["4,2"]);
});

test("a rule file that is dropped with a pattern leaves the old drawing alone", async (t) => {
  const v = await view(t, ["ABC!", "--rule", "WireWorld"]);
  const lit = "x = 4, y = 1, rule = Fuse\nB3A!";
  await v.drop({ "lit.rle": lit, "Fuse.rule": FUSE.replace("n_states:3", "n_states:many") });
  await v.expect("message-text", /^Fuse\.rule, line 3: /);
  await v.drop({ "Fuse.rule": FUSE, "lit.rle": lit });
  await v.expect("name", "lit.rle");
  await v.expectHidden("message");
  await v.tap("Undo");
  assert.match(String((await v.download("RLE")).bytes), /rule = WireWorld\nABC!/);
});

test("every unsaved drawing is offered after the server is killed", async (t) => {
  const first = await view(t);
  await first.click([4, 2], [9, 9]);
  await first.tap("New");
  await first.click([1, 1]);
  await first.download("RLE");
  await first.tap("New");
  await first.click([0, 0], [1, 0], [2, 0]);
  await first.kill();

  const v = await view(t, [], { state: first.state });
  await v.expect("offer-text", "You have 2 unsaved drawings from earlier.");
  await v.tap("Show");
  await v.expect("drawing-list", /3 cells in B3\/S23.*2 cells in B3\/S23/);
  v.page.on("dialog", (question) => question.accept());
  await v.tap(v.button("Discard").first());
  await v.expect("drawing-list", /^Untitled2 cells/);
  await v.tap(v.page.locator("#drawing-list").getByText("Open"));
  assert.deepEqual(await v.cells(), ["4,2", "9,9"]);
  await v.expectHidden("recover");
});

test("the page says when a drawing cannot be kept", async (t) => {
  const v = await view(t, [], { state: fileURLToPath(import.meta.url) });
  await v.click([0, 0]);
  await v.expect("unkept", /not being kept.*Not a directory/);
});
