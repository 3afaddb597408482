/** All that a button or a key can do. The buttons' labels and the list of keys are made from this table. */

import * as api from "./api.js";
import * as camera from "./camera.js";
import { drawAtCursor } from "./cursor.js";
import { openDialog, revealPanel } from "./dialogs.js";
import { element } from "./dom.js";
import { act, changeSelection, fill, fillInView, travel } from "./editor.js";
import { showExamples } from "./examples.js";
import * as files from "./files.js";
import { identify, toggleFollowing } from "./follow.js";
import { complain, dismiss } from "./messages.js";
import { goToNearest } from "./nearest.js";
import { areaOf } from "./numbers.js";
import { showDrawings } from "./recovery.js";
import { present, settings, theme } from "./state.js";

/** @import { Tool } from "./state.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} [keys] The first is the one that is shown. "Ctrl" is also ⌘.
 * @property {() => unknown} run
 * @property {() => boolean} [isEnabled]
 * @property {() => boolean} [isOn]
 */

/** Up to a speed of 2 to this power, play shows every generation. */
const FRAME_RATE = 5;
const MANY = 8;

const speed = () => present.status?.speed ?? 0;
/** The generations between two frames of play. */
const stride = () => 1n << BigInt(Math.max(speed() - FRAME_RATE, 0));
const bounds = () => areaOf(present.frame?.header.bounds ?? null);
const hasSelection = () => settings.selection !== null;
/** It must not wait its turn behind the work that it stops. */
const stop = () => api.act("stop").catch(complain);

function askForGeneration() {
  revealPanel();
  element("to-generation").focus();
}

function cancel() {
  if (present.status?.playing || present.status?.progress) stop();
  else settings.selection = null;
  dismiss();
}

/** @type {(tool: Tool, label: string, key: string) => Command} */
const tool = (tool, label, key) => ({
  label,
  keys: [key],
  run: () => Object.assign(settings, { tool }),
  isOn: () => settings.tool === tool,
});

/** @type {(how: "rcw" | "flip_x" | "flip_y", label: string, key: string) => Command} */
const turn = (how, label, key) => ({
  label,
  keys: [key],
  run: () => changeSelection((area) => ({ turn: { area, how } })),
  isEnabled: hasSelection,
});

/** @type {(setting: "showsFates" | "showsCounts", label: string, key: string) => Command} */
const toggle = (setting, label, key) => ({
  label,
  keys: [key],
  run: () => Object.assign(settings, { [setting]: !settings[setting] }),
  isOn: () => settings[setting],
});

/** By their headings in the list of keys. @type {Record<string, Record<string, Command>>} */
export const GROUPS = {
  Time: {
    play: { label: "Play or pause", keys: ["Space"], run: () => (present.status?.playing ? stop() : act("play")) },
    step: { label: "Step forward", keys: ["N"], run: () => act({ run: { forward: 1n } }) },
    back: { label: "Step back", keys: ["B"], run: () => act({ run: { back: 1n } }) },
    leap: { label: "Forward as far as play steps", keys: ["Shift+N"], run: () => act({ run: { forward: stride() } }) },
    leapBack: { label: "Back as far as play steps", keys: ["Shift+B"], run: () => act({ run: { back: stride() } }) },
    rewind: { label: "Rewind to the last drawing", keys: ["Home"], run: () => act({ run: "rewind" }) },
    faster: { label: "Twice as fast", keys: ["]"], run: () => act("faster") },
    slower: { label: "Half as fast", keys: ["["], run: () => act("slower"), isEnabled: () => speed() > 0 },
    goTo: { label: "Go to a generation", keys: ["G"], run: askForGeneration },
    cancel: { label: "Stop, or drop the selection", keys: ["Escape"], run: cancel },
    stop: { label: "Stop", run: stop },
  },
  View: {
    zoomIn: { label: "Zoom in", keys: ["+", "="], run: () => camera.zoom(1) },
    zoomOut: { label: "Zoom out", keys: ["-", "_"], run: () => camera.zoom(-1) },
    zoomFarIn: { label: "Zoom far in", keys: ["PageDown"], run: () => camera.zoom(MANY) },
    zoomFarOut: { label: "Zoom far out", keys: ["PageUp"], run: () => camera.zoom(-MANY) },
    fit: { label: "Fit the whole pattern", keys: ["F"], run: () => camera.fit(bounds()) },
    nearest: { label: "Go to the nearest cells", keys: ["Shift+F"], run: goToNearest },
    follow: { label: "Follow the ship", keys: ["L"], run: toggleFollowing, isOn: () => settings.drift !== null },
    identify: { label: "Identify", keys: ["I"], run: identify },
    fates: toggle("showsFates", "Mark births and deaths", "M"),
    counts: toggle("showsCounts", "Count neighbours", "C"),
    theme: {
      label: "Light or dark",
      keys: ["T"],
      run: () => Object.assign(settings, { theme: theme() === "dark" ? "light" : "dark" }),
    },
    help: { label: "Help and keys", keys: ["?"], run: () => openDialog("help") },
    panel: { label: "Rule and details", run: revealPanel },
    dismiss: { label: "Dismiss", run: dismiss },
  },
  Drawing: {
    hand: tool("hand", "Drag the view", "H"),
    pencil: tool("pencil", "Pencil", "P"),
    eraser: tool("eraser", "Eraser", "E"),
    select: tool("select", "Select and move cells", "S"),
    draw: { label: "Draw at the cursor", keys: ["Enter"], run: drawAtCursor },
    random: { label: "Fill at random, in view", keys: ["D"], run: fillInView },
    undo: { label: "Undo", keys: ["Ctrl+Z"], run: () => travel("undo"), isEnabled: () => !!present.status?.can_undo },
    redo: {
      label: "Redo",
      keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
      run: () => travel("redo"),
      isEnabled: () => !!present.status?.can_redo,
    },
    new: { label: "A blank page", run: () => act("new") },
    open: { label: "Open a file", keys: ["Ctrl+O"], run: files.chooseFile },
    examples: { label: "Open an example", run: showExamples },
    recover: { label: "Drawings that were left unsaved", run: showDrawings },
    declineOffer: { label: "Not now", run: () => Object.assign(settings, { hasDeclinedOffer: true }) },
    rle: { label: "Download as RLE", keys: ["Ctrl+S"], run: () => files.download("rle") },
    macrocell: { label: "Download as macrocell", run: () => files.download("macrocell") },
    picture: { label: "Download the view as PNG", run: files.downloadPicture },
    keepsake: { label: "Download your last drawing", run: files.downloadKeepsake },
  },
  Selection: {
    selectAll: {
      label: "Select all",
      keys: ["Ctrl+A"],
      run: () => Object.assign(settings, { selection: bounds(), tool: "select" }),
      isEnabled: () => bounds() !== null,
    },
    copy: { label: "Copy as RLE", keys: ["Ctrl+C"], run: files.copy },
    cut: { label: "Cut", keys: ["Ctrl+X"], run: files.cut, isEnabled: hasSelection },
    paste: { label: "Paste RLE", keys: ["Ctrl+V"], run: files.pasteFromClipboard },
    clear: {
      label: "Delete",
      keys: ["Delete", "Backspace"],
      run: () => changeSelection((area) => ({ clear: { area } })),
      isEnabled: hasSelection,
    },
    fill: { label: "Fill the selection at random", run: fill, isEnabled: hasSelection },
    turn: turn("rcw", "Turn clockwise", "R"),
    flipAcross: turn("flip_x", "Flip left to right", "X"),
    flipDown: turn("flip_y", "Flip top to bottom", "Y"),
    deselect: { label: "Drop the selection", run: () => Object.assign(settings, { selection: null }) },
  },
};

/** @type {Record<string, Command>} */
export const COMMANDS = Object.assign({}, ...Object.values(GROUPS));
