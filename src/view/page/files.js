/** Patterns in and out: files, downloads and the clipboard. */

import * as api from "./api.js";
import { canvas } from "./camera.js";
import { find, make } from "./dom.js";
import * as editor from "./editor.js";
import { complain, say } from "./messages.js";
import { paint, paintPattern } from "./paint.js";
import { present, settings } from "./state.js";

const LONGEST_NAME = 60;
/** The browser has this long to take a download. */
const DOWNLOAD_MS = 60_000;

const picker = find("file", HTMLInputElement);

/**
 * Rule files alone change the rule. Those that come with a pattern are only there for it, and a bad one opens nothing.
 * @param {File[]} files
 */
function open(files) {
  const isRule = (/** @type {File} */ file) => /\.(rule|table|tree)$/i.test(file.name);
  const [rules, [pattern, ...others]] = [files.filter(isRule), files.filter((file) => !isRule(file))];
  if (others.length > 0 || (!pattern && rules.length > 1)) {
    return say("Open one pattern at a time with any rule files that it needs, or else one rule file.", "error");
  }
  if (files.length === 0) return;
  editor.inTurn(async () => {
    if (!pattern) return api.open(rules[0], "rule");
    for (const rule of rules) await api.open(rule, "supplied_rule");
    return api.open(pattern, "pattern");
  });
}

export const chooseFile = () => picker.click();

/**
 * @param {Blob} content
 * @param {string} extension
 */
function save(content, extension) {
  const name = (present.status?.name ?? "").replace(/(\.\w{2,5})+$/, "").slice(0, LONGEST_NAME);
  const link = make("a");
  link.download = `${name.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "pattern"}.${extension}`;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

/** @param {"rle" | "macrocell"} format */
export const download = (format) =>
  editor.inTurn(
    async () => void save(await api.written(format, { isDownload: true }), format === "rle" ? "rle" : "mc"),
  );

export function downloadPicture() {
  paintPattern();
  canvas.toBlob((picture) => picture && save(picture, "png"));
  paint();
}

export function downloadKeepsake() {
  if (present.keepsake) save(present.keepsake, "rle");
}

/** Copies the selection or else all, and tells whether it did. */
export async function copy() {
  const area = settings.selection;
  const rle = editor.idle().then(() => api.written("rle", { area }));
  // Some browsers allow a write only while the key is down, so they are handed a promise.
  const [made, copied] = await Promise.allSettled([
    rle,
    navigator.clipboard.write([new ClipboardItem({ "text/plain": rle })]),
  ]);
  if (made.status === "rejected") complain(made.reason);
  else if (copied.status === "rejected")
    say("The browser keeps this page from the clipboard. Download works without it.", "error");
  else say(`Copied the ${area ? "selection" : "pattern"} as RLE.`);
  return copied.status === "fulfilled";
}

export async function cut() {
  const area = settings.selection;
  if (area && (await copy())) editor.changeSelection(() => ({ clear: { area } }));
}

export function pasteFromClipboard() {
  const refused = () => say("The browser keeps the clipboard from this button. Press Ctrl+V or ⌘V instead.", "error");
  navigator.clipboard.readText().then(editor.paste, refused);
}

export function listenForFiles() {
  picker.addEventListener("change", () => {
    open([...(picker.files ?? [])]);
    picker.value = "";
  });
  /** @param {DataTransfer | null} data */
  const take = (data) => (data?.files.length ? open([...data.files]) : editor.paste(data?.getData("text") ?? ""));
  document.addEventListener("paste", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("#rule, textarea");
    if (!isTyping) take(event.clipboardData);
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    take(event.dataTransfer);
  });
}
