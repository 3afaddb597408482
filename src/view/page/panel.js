/** The words and numbers around the board. */

import * as camera from "./camera.js";
import { element, find, make, show, write } from "./dom.js";
import { LEAST_SIZE } from "./marks.js";
import { areaOf, brief, counted, isSameArea, powerOfTwo } from "./numbers.js";
import { BORN, COUNT, DIES, OFF_GRID, sampleAt, UNCOUNTED } from "./samples.js";
import { present, settings, theme } from "./state.js";

/** @import { Frame, Header, Plot, Status } from "./types.js" */

const WORK = { running: "Running", identifying: "Identifying", editing: "Editing", opening: "Opening" };

/**
 * All its digits are in its tooltip.
 * @param {string} id
 * @param {string} number
 */
function writeNumber(id, number) {
  write(id, brief(number));
  element(id).title = number;
}

/** @param {Status} status */
function showStatus({ name, author, comments, playing, speed, progress, autosave_fault }) {
  document.title = name ? `${name} · hashlife` : "hashlife";
  write("name", name ?? "Untitled");
  element("name").title = name ?? "";
  show("unkept", autosave_fault);
  write("unkept-cause", autosave_fault ?? "");
  write("about-text", [author && `By ${author}`, comments.trim()].filter(Boolean).join("\n"));
  show("about", author || comments.trim());
  write("play-label", playing ? "Pause" : "Play");
  element("play").dataset.playing = String(playing);
  write("speed-number", powerOfTwo(speed));
  show("progress", progress);
  if (progress) {
    write("progress-label", `${WORK[progress.work]}…`);
    const bar = find("progress-bar", HTMLProgressElement);
    if (progress.fraction > 0) bar.value = progress.fraction;
    else bar.removeAttribute("value");
  }
}

let findingShown = 0;

/**
 * @param {string} png In base 64.
 * @param {number} version That of its finding.
 */
async function showPeriodMap(png, version) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  if (version !== findingShown) return;
  const canvas = find("period-map", HTMLCanvasElement);
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  show("period-map", true);
}

/** @param {Status} status */
function showFinding({ finding, progress }) {
  const subject = settings.selection ? "Identify the selection" : "Identify the pattern";
  write("identify-label", progress?.work === "identifying" ? "Identifying…" : subject);
  show("finding", finding && isSameArea(areaOf(finding.area), settings.selection));
  if (!finding || finding.version === findingShown) return;
  findingShown = finding.version;
  write("headline", finding.headline);
  const rows = [["As of", `generation ${brief(finding.generation)}`], ...finding.rows];
  element("facts").replaceChildren(...rows.flatMap(([label, value]) => [make("dt", label), make("dd", value)]));
  show("period-map", false);
  if (finding.period_map) showPeriodMap(finding.period_map, finding.version);
  element("finding").scrollIntoView({ block: "nearest" });
}

/** @param {Plot | null} plot */
function showPlot(plot) {
  const points = plot?.points.map(([across, up]) => `${across},${1 - up}`) ?? [];
  find("plot-line", SVGPolylineElement).setAttribute("points", points.join(" "));
  const span = (/** @type {[string, string]} */ [least, most]) =>
    least === most ? brief(least) : `${brief(least)} to ${brief(most)}`;
  const caption = plot && `${span(plot.populations)} cells, in generations ${span(plot.generations)}`;
  write("plot-caption", caption ?? "The population is plotted here as it runs.");
}

/** @param {Frame} frame */
function describeCell(frame) {
  const sample = present.cursor && sampleAt(frame, present.cursor);
  if (!sample) return "";
  const { state, nextStep } = sample;
  if (nextStep === OFF_GRID) return "Outside the grid";
  const isAlive = (state !== 0) !== (frame.header.background === "live");
  const { states } = frame.header;
  const now =
    states.length > 2 ? `State ${state}${states[state] && ` (${states[state]})`}` : isAlive ? "Alive" : "Dead";
  if (nextStep === null) return now;
  const [count, fate] = [nextStep & COUNT, nextStep & BORN ? ": will be born" : nextStep & DIES ? ": will die" : ""];
  return nextStep & UNCOUNTED ? `${now}${fate}` : `${now}, ${counted(count, "live neighbour")}${fate}`;
}

/** @param {Header} header */
function advice(header) {
  const size = camera.cssSize();
  if (header.background === "live")
    return "Empty space is alive in this generation, so the cells drawn are the dead ones.";
  if (settings.showsCounts && (present.frame?.nextStep ?? []).some((byte) => byte & UNCOUNTED))
    return "Neighbours are counted only in rules on the 3×3 block.";
  if (settings.showsFates && size < LEAST_SIZE.fates) return "Zoom in to see the marks.";
  return settings.showsCounts && size < LEAST_SIZE.counts ? "Zoom in to see the counts." : "";
}

/** @param {Frame} frame */
function showFrame(frame) {
  const [{ header }, rule] = [frame, find("rule", HTMLInputElement)];
  const bounds = areaOf(header.bounds);
  writeNumber("generation", header.generation);
  writeNumber("population", header.population);
  write("summary", `Generation ${brief(header.generation)} · ${counted(header.population, "cell")}`);
  write("extent", bounds ? `${brief(bounds.width)} × ${brief(bounds.height)}` : "–");
  write("cell", describeCell(frame));
  write("advice", advice(header));
  if (document.activeElement !== rule) rule.value = rule.title = header.rule;
  show("blank", !bounds && header.generation === "0" && !settings.selection);
  showPlot(header.plot);
}

export function showPanel() {
  const [{ status, frame, cursor }, { selection }] = [present, settings];
  document.documentElement.dataset.theme = theme();
  const [scale, unit] = camera.scale();
  write("scale-number", scale);
  write("scale-unit", unit);
  write("place", cursor ? `x ${brief(cursor.x)}   y ${brief(cursor.y)}` : "–");
  show("selection", selection);
  if (selection) write("selection-size", `${brief(selection.width)} × ${brief(selection.height)}`);
  show("keepsake", present.keepsake);
  if (status) showStatus(status);
  if (status) showFinding(status);
  if (frame) showFrame(frame);
}
