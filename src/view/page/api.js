/** The server. Every address is relative, and so starts with the token. */

/** @import { Action, Area, Cell, Drift, Frame, Header, LeftOver, Preview, Reply, SentArea, Status, Viewport } from "./types.js" */

const [FORBIDDEN, STOPPED] = [403, 409];
const LENGTH_BYTES = 4;
/** The server's limit. A browser that is refused halfway through an upload says only that the network failed. */
const LARGEST_UPLOAD_MIB = 64;

/** The viewer that served this page does not answer. */
export class Gone extends Error {}
/** The user stopped the work. */
export class Stopped extends Error {}

/**
 * @param {string} path
 * @param {BodyInit} [body]
 */
async function ask(path, body) {
  const options = body === undefined ? {} : { method: "POST", body };
  const answer = async () => {
    const response = await fetch(path, options);
    return { code: response.status, isOk: response.ok, bytes: await response.arrayBuffer() };
  };
  const { code, isOk, bytes } = await answer().catch(() => Promise.reject(new Gone()));
  if (isOk) return bytes;
  throw code === FORBIDDEN ? new Gone() : code === STOPPED ? new Stopped() : new Error(text(bytes));
}

/** @param {AllowSharedBufferSource} bytes */
const text = (bytes) => new TextDecoder().decode(bytes);
/** @param {AllowSharedBufferSource} bytes */
const decode = (bytes) => JSON.parse(text(bytes));
/** @param {unknown} value */
const encode = (value) => JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));

/**
 * @param {string} path
 * @param {Blob} content
 * @returns {Promise<Reply>}
 */
async function upload(path, content) {
  if (content.size > LARGEST_UPLOAD_MIB * 2 ** 20) {
    throw new Error(
      `The page takes at most ${LARGEST_UPLOAD_MIB} MiB. Gzip the file, or name it when you start the viewer.`,
    );
  }
  const unreadable = () => Promise.reject(new Error("That could not be read. It may be a folder."));
  return decode(await ask(path, await content.arrayBuffer().catch(unreadable)));
}

/**
 * Waits for a status that is not this version, or for progress.
 * @param {number} version
 * @returns {Promise<Status>}
 */
export const status = (version) => ask(`status?version=${version}`).then(decode);

/** @returns {Promise<{ id: string, description: string, preview: Preview }[]>} */
export const builtins = () => ask("builtins").then(decode);

/**
 * @param {Action} action
 * @returns {Promise<Reply>}
 */
export const act = (action) => ask("act", encode(action)).then(decode);

/** The last drawing as RLE, or nothing if there is none or it is large. */
export const drawing = async () => new Blob([await ask("drawing")]);

/** @returns {Promise<LeftOver[]>} */
export const leftOver = () => ask("left-over").then(decode);

/**
 * @param {LeftOver} drawing
 * @returns {Promise<Preview>}
 */
export const preview = ({ id }) => ask("preview", id).then(decode);

/** @param {LeftOver} drawing */
export const discard = ({ id }) => ask("discard", id);

/**
 * @param {Cell} to
 * @returns {Promise<SentArea | null>}
 */
export const nearest = (to) => ask("nearest", encode(to)).then(decode);

/**
 * @param {File} file
 * @param {"pattern" | "rule" | "supplied_rule"} role A supplied rule is for the pattern that is opened next.
 */
export const open = (file, role) => upload(`open?${new URLSearchParams({ name: file.name, role })}`, file);

/**
 * @param {string} pasted
 * @param {Cell} middle
 */
export const paste = (pasted, middle) => upload(`paste?x=${middle.x}&y=${middle.y}`, new Blob([pasted]));

/**
 * @param {"rle" | "macrocell"} format
 * @param {{ area?: Area | null, isDownload?: boolean }} [which]
 */
export async function written(format, { area = null, isDownload = false } = {}) {
  return new Blob([await ask("export", encode({ format, area, is_download: isDownload }))], { type: "text/plain" });
}

/**
 * The value of a number as people type it, such as `-2^100`.
 * @param {string} typed
 */
export const number = async (typed) => BigInt(decode(await ask("number", typed)));

/**
 * @param {Viewport} viewport
 * @param {Drift | null} drift
 * @returns {Promise<Frame>}
 */
export async function frame(viewport, drift) {
  const bytes = await ask("frame", encode({ ...viewport, drift }));
  const [length, samples] = [new DataView(bytes).getUint32(0, true), viewport.columns * viewport.rows];
  /** @type {Header} */
  const header = decode(new Uint8Array(bytes, LENGTH_BYTES, length));
  const plane = (/** @type {number} */ index) =>
    new Uint8Array(bytes, LENGTH_BYTES + length + index * samples, samples);
  return {
    ...viewport,
    corner: { x: BigInt(header.left), y: BigInt(header.top) },
    header,
    states: plane(0),
    shades: header.second === "shades" ? plane(1) : null,
    nextStep: header.second === "next_step" ? plane(1) : null,
  };
}
