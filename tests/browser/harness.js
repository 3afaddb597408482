/** Runs the real command, and drives its page in a browser. `HASHLIFE`, `CHROMIUM` and `FIREFOX` may name the programs. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const COMMAND = process.env.HASHLIFE ?? fileURLToPath(new URL("../../target/debug/hashlife", import.meta.url));
const PATIENCE_MS = 20_000;

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
export const TABLET = { viewport: { width: 768, height: 1024 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1440, height: 900 } };

const onPath = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
const LAUNCH = {
  chromium: () =>
    chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: ["--disable-gpu"] }),
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
      downloadsPath: firefoxDownloads,
      // A user would confirm each paste in a menu outside the page.
      firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
    }),
};
const launched = {};
const scratch = mkdtempSync(join(tmpdir(), "hashlife-"));
after(async () => {
  for (const browser of Object.values(launched)) await browser.close();
  rmSync(scratch, { recursive: true, maxRetries: 5 });
});

export const newFolder = () => mkdtempSync(join(scratch, "test-"));
const firefoxDownloads = newFolder();

/** Firefox tells of no download that a script starts, so its folder is watched. */
async function takeFirefoxDownload() {
  for (const started = Date.now(); Date.now() < started + PATIENCE_MS; await setTimeout(20)) {
    const [name, ...unfinished] = readdirSync(firefoxDownloads);
    if (!name || name.endsWith(".part") || unfinished.length > 0) continue;
    const bytes = await readFile(join(firefoxDownloads, name));
    if (bytes.length === 0) continue;
    rmSync(join(firefoxDownloads, name));
    return { name, bytes };
  }
  assert.fail("Firefox downloaded nothing");
}

export const hashlife = (args, input) => execFileSync(COMMAND, args, { input, encoding: "utf8" });

/** The live cells of a pattern's text, as "x,y" in reading order. */
export function cellsOf(text) {
  const lines = hashlife(["convert", "-", "-", "--format", "life106", "--quiet", "--json"], text).split("\n");
  return lines.filter((line) => /^-?\d/.test(line)).map((line) => line.replace(" ", ","));
}

export const near = (a, b, pixels = 2) =>
  assert.ok(Math.hypot(a[0] - b[0], a[1] - b[1]) <= pixels, `${a} is not near ${b}`);

class View {
  constructor(parts) {
    Object.assign(this, parts);
  }

  /** A button or a menu that is on show, by its name. */
  button(name) {
    const menu = this.page.locator("summary").getByText(name, { exact: true });
    return this.page.getByRole("button", { name, exact: true }).or(menu).filter({ visible: true });
  }

  field = (label) => this.page.getByLabel(label, { exact: true });

  /** Clicks or touches a point of the window. */
  point = (x, y) => (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));

  /** Where a user would aim at a control: at the middle of its words, or else of the whole of it. */
  async aim(target) {
    await this.settle();
    const control = typeof target === "string" || target instanceof RegExp ? this.button(target) : target;
    return control.evaluate((element) => {
      element.scrollIntoView({ block: "nearest" });
      const [texts, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range()];
      let box = element.getBoundingClientRect();
      while (texts.nextNode()) {
        range.selectNode(texts.currentNode);
        if (texts.currentNode.data.trim() && range.getClientRects()[0]?.width) box = range.getClientRects()[0];
      }
      return [box.x + box.width / 2, box.y + box.height / 2];
    });
  }

  /** Presses controls where they are seen. Whatever lies on top there gets the press. */
  async tap(...targets) {
    for (const target of targets) await this.point(...(await this.aim(target)));
    await this.settle();
  }

  /** Brings the panel into view, on a screen that has it in a dialog. */
  async openPanel() {
    if (!(await this.page.locator("#panel").isVisible())) await this.tap("Rule and details");
  }

  async expectHidden(id) {
    await this.settle();
    await this.page.locator(`#${id}`).waitFor({ state: "hidden" });
  }

  expectOn = (command, isOn = true) => this.page.locator(`[data-command=${command}][aria-pressed=${isOn}]`).waitFor();

  async kill() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  /** Waits until an element is shown, and has this text or matches it. */
  async expect(id, wanted) {
    const escaped = () => new RegExp(`^${wanted.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}$`);
    const element = this.page.locator(`#${id}`);
    await element
      .filter({ hasText: wanted instanceof RegExp ? wanted : escaped() })
      .waitFor()
      .catch(async () => assert.fail(`#${id} says "${await element.textContent()}", and not "${wanted}"`));
  }

  /** Waits until all that was asked for has been sent, and the canvas shows the result. */
  async settle() {
    await this.page.evaluate(async () => {
      const [{ idle }, { present }] = await Promise.all([import("./editor.js"), import("./state.js")]);
      await idle();
      const { version } = await (await fetch("status?version=0")).json();
      const isShown = () => present.status?.version >= version && document.querySelector("[aria-busy=false]");
      do await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      while (!isShown());
    });
  }

  /** Where the middle of a cell is in the window. */
  at(x, y) {
    return this.page.evaluate(
      async ([x, y]) => {
        const { pointOf, canvas } = await import("./camera.js");
        const [start, end] = [0n, 1n].map((step) => pointOf({ x: BigInt(x) + step, y: BigInt(y) + step }));
        const place = canvas.getBoundingClientRect();
        return ["x", "y"].map((axis) => place[axis] + (start[axis] + end[axis]) / 2 / devicePixelRatio);
      },
      [String(x), String(y)],
    );
  }

  /** The colour on the canvas in the middle of a cell, or some pixels from there. */
  async colourAt(x, y, offset = [0, 0]) {
    await this.settle();
    return this.page.evaluate(
      ([x, y]) => {
        const canvas = document.querySelector("canvas");
        const { left, top } = canvas.getBoundingClientRect();
        return [
          ...canvas
            .getContext("2d")
            .getImageData(x - left, y - top, 1, 1)
            .data.slice(0, 3),
        ];
      },
      (await this.at(x, y)).map((place, axis) => place + offset[axis]),
    );
  }

  async click(...cells) {
    for (const cell of cells) await this.point(...(await this.at(...cell)));
    await this.settle();
  }

  async drag(...cells) {
    const [first, ...rest] = await Promise.all(cells.map((cell) => this.at(...cell)));
    if (this.hasTouch) return this.touch(...[first, ...rest].map((point) => [point]));
    await this.page.mouse.move(...first);
    await this.page.mouse.down();
    for (const point of rest) await this.page.mouse.move(...point, { steps: 3 });
    await this.page.mouse.up();
    await this.settle();
  }

  /** Each step lists where the fingers are. They are lifted at the end. */
  async touch(...steps) {
    const browser = await this.page.context().newCDPSession(this.page);
    for (const [index, fingers] of [...steps, []].entries()) {
      const type =
        fingers.length === 0 ? "touchEnd" : fingers.length === steps[index - 1]?.length ? "touchMove" : "touchStart";
      await browser.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
      });
    }
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  async enter(label, text) {
    await this.type(label, text);
    await this.press("Enter");
  }

  async type(label, text) {
    await this.openPanel();
    await this.tap(this.field(label));
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.type(text);
  }

  rule = () => this.settle().then(() => this.field("Rule").inputValue());

  readClipboard = () => this.page.evaluate(() => navigator.clipboard.readText());

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.tap("Paste");
  }

  /** Drops files, given as their texts by their names. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.page.dispatchEvent("#board", "drop", { dataTransfer });
    await this.settle();
  }

  async downloadOf(action) {
    if (this.browser === "firefox") return action().then(takeFirefoxDownload);
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  async download(format) {
    return this.downloadOf(() => this.tap("Download", new RegExp(`^${format}`)));
  }

  /** The pattern's cells, by way of a download. */
  cells = async () => cellsOf((await this.download("RLE")).bytes);
}

/**
 * Opens `hashlife view` with some arguments, until the test ends. Any script error or outside request fails it.
 * `state` is the user's state folder, and the other options are the browser's.
 */
export async function view(test, args = [], { browser = "chromium", state = newFolder(), ...options } = {}) {
  const server = spawn(COMMAND, ["view", "--no-open", "--quiet", ...args], {
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, XDG_STATE_HOME: state },
  });
  const [url] = await once(createInterface(server.stdout), "line");
  launched[browser] ??= await LAUNCH[browser]();
  const permissions = browser === "chromium" ? ["clipboard-read", "clipboard-write"] : [];
  const context = await launched[browser].newContext({ ...DESKTOP, permissions, ...options });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  test.after(async () => {
    await context.close();
    server.kill("SIGKILL");
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  const opened = new View({ page, server, url, state, browser, hasTouch: options.hasTouch });
  await opened.settle();
  return opened;
}
