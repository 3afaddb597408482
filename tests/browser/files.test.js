import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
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
  const [chooser] = await Promise.all([v.page.waitForEvent("filechooser"), v.button("Open").click()]);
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
  const rule = v.page.getByLabel("Rule", { exact: true });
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
  const { width } = await v.page.locator("canvas").boundingBox();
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
  v.server.kill("SIGKILL");
  await once(v.server, "exit");
  await v.expect("gone", /The viewer has stopped/);
  const { bytes } = await v.downloadOf(() => v.button("Download your last drawing").click());
  assert.deepEqual(cellsOf(bytes), ["4,2"]);
});

test("at a tablet's width nothing is cut off", async (t) => {
  const v = await view(t, ["gun"], { viewport: { width: 768, height: 1024 }, hasTouch: true, colorScheme: "dark" });
  await v.press("Control+a");
  const cutOff = await v.page.evaluate(() =>
    [...document.querySelectorAll("button, input, select")]
      .filter((control) => control.checkVisibility() && control.getBoundingClientRect().right > innerWidth)
      .map((control) => control.outerHTML),
  );
  assert.deepEqual(cutOff, []);
  assert.deepEqual(await v.colourAt(0, -5), [15, 18, 26]);
});
