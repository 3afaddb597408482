/** Every menu, dialog and panel, at each size and in each theme. `SCREENSHOTS` may name a folder for pictures of them. */

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, newFolder, PHONE, TABLET, view } from "./harness.js";
import { layoutFaults } from "./layout-faults.js";

/** A state folder with unsaved drawings. */
function usedState() {
  const state = newFolder();
  cpSync(new URL("../fixtures/drawings", import.meta.url), join(state, "hashlife/drawings"), { recursive: true });
  return state;
}

/** Each is reached from the one before. */
const SCENES = {
  offer: (v) => v.expect("offer-text", /unsaved drawing/),
  async recovery(v) {
    await v.tap("Show");
    await v.expect("drawing-list", /^(.*cells in.*){2}$/);
  },
  blank: (v) => v.tap("Close", "Not now"),
  examples: (v) => v.tap("Examples").then(() => v.expect("example-list", /Pulsar/)),
  gun: (v) => v.tap("Gosper glider gun"),
  download: (v) => v.tap("Download"),
  help: (v) => v.tap("Download", "Help and keys"),
  selection: (v) => v.tap("Close", "Select all"),
  async finding(v) {
    await v.tap("Drop the selection");
    await v.enter("Generation", "300");
    await v.openPanel();
    await v.expect("generation", "300");
    await v.tap("Identify the pattern");
    await v.expect("headline", /gun/);
  },
  async far(v) {
    await v.type("x", "-123456789012345678901234567890");
    await v.enter("y", "123456789012345678901234567890");
    await v.expect("lost", /out of view/);
  },
  farPanel: (v) => v.openPanel(),
  error: (v) => v.enter("Rule", "B9/S1").then(() => v.tap("Show all")),
  async states(v) {
    await v.enter("Rule", "WireWorld");
    await v.tap("New", "Random");
  },
  legend: (v) => v.openPanel(),
  async progress(v) {
    await v.enter("Rule", "Seeds");
    await v.tap("Drop the selection");
    await v.enter("Generation", "2^60");
    await v.expect("progress", /Running/);
  },
  async gone(v) {
    await v.kill();
    await v.expect("gone", /has stopped/);
  },
};

const SCREENS = {
  phone: PHONE,
  tablet: TABLET,
  desktop: DESKTOP,
  "phone lying down": { ...PHONE, viewport: { width: 740, height: 360 } },
  "desktop in Firefox": { ...DESKTOP, browser: "firefox" },
};

for (const [index, [screen, options]] of Object.entries(SCREENS).entries()) {
  test(`nothing overlaps, is cut off or is covered on a ${screen}`, async (t) => {
    const [v, faults] = [await view(t, [], { ...options, state: usedState() }), []];
    const isChromium = v.browser === "chromium";
    for (const [scene, reach] of Object.entries(SCENES)) {
      await reach(v);
      // Firefox cannot be told a scheme, and its screenshots need a style that the page forbids.
      for (const colorScheme of isChromium ? ["light", "dark"] : ["light"]) {
        if (isChromium) await v.page.emulateMedia({ colorScheme });
        if (scene !== "gone") await v.settle();
        const found = await v.page.evaluate(layoutFaults);
        faults.push(...found.map((fault) => `${scene}, ${colorScheme}: ${fault}`));
        const folder = process.env.SCREENSHOTS;
        if (folder && isChromium)
          await v.page.screenshot({ path: join(folder, `${index}-${colorScheme}-${scene}.png`), caret: "initial" });
      }
    }
    assert.deepEqual(faults, []);
  });
}

test("the check of the layout sees each kind of fault", async (t) => {
  const v = await view(t, ["gun"]);
  for (const [selector, style, fault] of [
    ["[data-command=new]", "width: 10px; min-width: 0; padding: 0", /"New" is cut off/],
    ["[data-command=open]", "margin-left: -45px", /"Open" overlaps "New"/],
    ["#board", "z-index: 9; height: 120%", /play is covered/],
    ["#extras", "translate: 60px", /Help and keys is off the screen/],
    ["#rule", "width: 40px", /rule cuts off its value/],
    ["body", "grid-template-columns: auto 1fr 700px", /the board has \d+%/],
  ]) {
    const restyle = (text) =>
      v.page.locator(selector).evaluate((element, text) => void Object.assign(element.style, { cssText: text }), text);
    await restyle(style);
    assert.match((await v.page.evaluate(layoutFaults)).join("\n"), fault);
    await restyle("");
  }
});
