/** The shapes that the server sends and takes. Its numbers are decimal strings, since most outgrow a double. */

/** @typedef {{ x: bigint, y: bigint }} Cell */
/** @typedef {{ x: bigint, y: bigint, width: bigint, height: bigint }} Area */
/** @typedef {{ x: string, y: string, width: string, height: string }} SentArea */
/** A place on the canvas, in its own pixels. @typedef {{ x: number, y: number }} Point */
/** @typedef {[number, number, number]} Rgb */

/**
 * @typedef {{ draw: { origin: Cell, cells: [number, number][], state: number } }
 *   | { fill: { area: Area, density: number, state: number } }
 *   | { clear: { area: Area } }
 *   | { move: { area: Area, by: Cell } }
 *   | { turn: { area: Area, how: "rcw" | "flip_x" | "flip_y" } }} Edit
 */

/**
 * @typedef {"play" | "stop" | "faster" | "slower" | "undo" | "redo" | "new"
 *   | { run: "rewind" | { forward: bigint } | { back: bigint } | { to: string } }
 *   | { identify: { area: Area | null, seconds: number, period: string | null, follows: boolean } }
 *   | { edit: { edit: Edit, gesture?: number } }
 *   | { builtin: string }
 *   | { recover: string }
 *   | { rule: string }} Action
 */

/** @typedef {{ selection: SentArea | null, notes: string[] }} Reply */

/**
 * @typedef {object} Finding
 * @property {number} version
 * @property {SentArea | null} area The selection that it is about.
 * @property {boolean} is_proved
 * @property {boolean} is_empty
 * @property {string} headline
 * @property {[string, string][]} rows
 * @property {string} generation
 * @property {{ x: string, y: string, period: string } | null} velocity
 * @property {SentArea | null} focus The ship or the engine to follow.
 * @property {string | null} period_map A PNG in base 64.
 */

/**
 * @typedef {object} Status
 * @property {number} version
 * @property {string | null} name
 * @property {string | null} author
 * @property {string} comments
 * @property {boolean} playing
 * @property {number} speed Two to this power generations a second.
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {number} drawing_version The version at which the last drawing changed.
 * @property {{ work: "running" | "identifying" | "editing" | "opening", fraction: number } | null} progress
 * @property {{ version: number, message: string, is_error: boolean } | null} notice
 * @property {Finding | null} finding
 * @property {string | null} autosave_fault Why drawings cannot be kept.
 */

/**
 * @typedef {object} Preview
 * @property {string | null} name
 * @property {string} rule
 * @property {string} generation
 * @property {string} population
 * @property {number[]} thumbnail A square of shades, in reading order.
 */

/** A drawing that an earlier run left, and when it last changed, in seconds. @typedef {{ id: string, modified: number }} LeftOver */

/** Samples that are each 2^level cells across. @typedef {{ corner: Cell, level: number, columns: number, rows: number }} Viewport */
/** A view that moves `by` so far in each period, and was last moved at `since`. @typedef {{ by: Cell, period: bigint, since: bigint }} Drift */
/** @typedef {{ generations: [string, string], populations: [string, string], points: [number, number][] }} Plot */

/**
 * @typedef {object} Header
 * @property {string} left
 * @property {string} top
 * @property {"shades" | "next_step" | null} second
 * @property {number} document
 * @property {string} generation
 * @property {string} population
 * @property {SentArea | null} bounds
 * @property {string} rule
 * @property {string[]} states Their names, which may be empty.
 * @property {"dead" | "live"} background
 * @property {{ light: Rgb[], dark: Rgb[] }} colours
 * @property {{ columns: [number, number] | null, rows: [number, number] | null }} edges
 * @property {"square" | "hexagonal" | "triangular"} tiling
 * @property {boolean} is_origin_odd Whether the cell (0, 0) is a triangle that points up.
 * @property {Plot | null} plot
 */

/**
 * A viewport with its pixels. Each plane has a byte for each sample, in reading order.
 * @typedef {Viewport & { header: Header, states: Uint8Array, shades: Uint8Array | null, nextStep: Uint8Array | null }} Frame
 */

export {};
