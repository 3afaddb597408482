/** Runs the real command, and drives its page in Chromium. `HASHLIFE` and `CHROMIUM` may name the two programs. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const COMMAND = process.env.HASHLIFE ?? fileURLToPath(new URL("../../target/debug/hashlife", import.meta.url));
const PATIENCE_MS = 20_000;

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

export const hashlife = (args, input) => execFileSync(COMMAND, args, { input, encoding: "utf8" });

/** The live cells of a pattern's text, as "x,y" in reading order. */
export function cellsOf(text) {
  const lines = hashlife(["convert", "-", "-", "--format", "life106", "--quiet", "--json"], text).split("\n");
  return lines.filter((line) => /^-?\d/.test(line)).map((line) => line.replace(" ", ","));
}

class View {
  constructor(page, server, url) {
    Object.assign(this, { page, server, url });
  }

  button = (name) => this.page.getByRole("button", { name, exact: true });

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
        const { boxOf, canvas } = await import("./camera.js");
        const [left, top, width, height] = boxOf({ x: BigInt(x), y: BigInt(y), width: 1n, height: 1n });
        const place = canvas.getBoundingClientRect();
        return [place.x + (left + width / 2) / devicePixelRatio, place.y + (top + height / 2) / devicePixelRatio];
      },
      [String(x), String(y)],
    );
  }

  /** The colour on the canvas in the middle of a cell. */
  async colourAt(x, y) {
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
      await this.at(x, y),
    );
  }

  async click(...cells) {
    for (const cell of cells) await this.page.mouse.click(...(await this.at(...cell)));
    await this.settle();
  }

  async drag(...cells) {
    const [first, ...rest] = await Promise.all(cells.map((cell) => this.at(...cell)));
    await this.page.mouse.move(...first);
    await this.page.mouse.down();
    for (const point of rest) await this.page.mouse.move(...point, { steps: 3 });
    await this.page.mouse.up();
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  async enter(label, text) {
    const field = this.page.getByLabel(label, { exact: true });
    await field.fill(text);
    await field.press("Enter");
    await this.settle();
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
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  async download(format) {
    await this.page.getByText("Download", { exact: true }).click();
    return this.downloadOf(() => this.page.getByRole("button", { name: format }).click());
  }

  /** The pattern's cells, by way of a download. */
  cells = async () => cellsOf((await this.download("RLE")).bytes);
}

/** Opens `hashlife view` with some arguments, until the test ends. Any script error or outside request fails it. */
export async function view(test, args = [], options = {}) {
  const server = spawn(COMMAND, ["view", "--no-open", "--quiet", ...args], { stdio: ["ignore", "pipe", "pipe"] });
  const [url] = await once(createInterface(server.stdout), "line");
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions, ...options });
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
  const opened = new View(page, server, url);
  await opened.settle();
  return opened;
}
