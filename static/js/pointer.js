// Clicks and drags on the drawings.

import { openPopover } from "./editors.js";
import { edit } from "./edits.js";
import { playback, show, view } from "./player.js";
import { markAt, readingAt, within } from "./tooltip.js";
import { seek } from "./transport.js";

const [network, plot, curve] = ["network", "plot", "curve"].map((id) => document.getElementById(id));
const ZOOM_DELAY_MS = 180;
const DRAG_PIXELS = 4;
const WEIGHT_PER_PIXEL = 0.02;

const refOf = (mark) => (mark?.dataset.ref ?? ":").split(":");
const tool = () => document.getElementById("tool")?.selectedOptions[0];

export function probe(changes, source) {
  playback.playing = false;
  return show({ probe: null, row: null, recall: 0, tab: document.querySelector("[data-tool]").dataset.tool, ...changes }, { source, key: "probe" });
}

/** Follow the pointer until it is let go. A drag that moves calls `act` with previews, and then for good. */
function drag(down, act) {
  let moved = false;
  const ending = new AbortController();
  const follow = (event) => {
    moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS;
    const released = event.type !== "pointermove";
    if (released) ending.abort();
    if (!moved) return;
    playback.playing = false;
    if (event.type === "pointercancel") show();
    else edit(act(event), { preview: !released });
    if (event.type === "pointerup") swallowNextClick();
  };
  for (const type of ["pointermove", "pointerup", "pointercancel"]) document.addEventListener(type, follow, { signal: ending.signal });
}

function swallowNextClick() {
  addEventListener("click", (event) => event.stopPropagation(), { capture: true, once: true, signal: AbortSignal.timeout(50) });
}

/** Where a point of the plot is, in the data's own units, to about a pixel. */
function inData(svg, { x, y }) {
  const [left, top, width, height, x0, y0, x1, y1] = svg.dataset.plane.split(" ").map(Number);
  const along = (low, high, share) => {
    const digits = Math.max(0, Math.min(20, 2 - Math.floor(Math.log10(high - low))));
    return Number((low + (high - low) * Math.min(1, Math.max(0, share))).toFixed(digits));
  };
  return [along(x0, x1, (x - left) / width), along(y0, y1, 1 - (y - top) / height)];
}

/** With one input the plot's height is the target, unless the targets are classes. */
function patternAt(svg, event) {
  const [x, y] = inData(svg, within(svg, event.clientX, event.clientY));
  if (svg.dataset.plane.endsWith(" 2")) return { inputs: [x, y] };
  return document.querySelector("#tool [data-targets]") || !("fitted" in svg.dataset) ? { inputs: [x] } : { inputs: [x], targets: [y] };
}

function dragBoundary(down, svg, subject) {
  const [to, grabbed] = subject.split(".");
  const start = within(svg, down.clientX, down.clientY);
  const frame = { dataset: { plane: svg.dataset.plane } };
  const handles = [0, 1].map((place) => svg.querySelector(`[data-ref="boundary:${to}.${place}"]`).getBBox());
  drag(down, (event) => {
    const now = within(svg, event.clientX, event.clientY);
    const through = handles.map(({ x, y, width }, place) => {
      const share = grabbed === "both" || grabbed === String(place) ? 1 : 0;
      return inData(frame, { x: x + width / 2 + share * (now.x - start.x), y: y + width / 2 + share * (now.y - start.y) });
    });
    return { kind: "set_boundary", to, through };
  });
}

plot.addEventListener("pointerdown", (down) => {
  const svg = plot.querySelector("svg");
  const [kind, subject] = refOf(down.target.closest("[data-ref]"));
  if (kind === "boundary") dragBoundary(down, svg, subject);
  if (kind === "row" && tool().value === "move") drag(down, (event) => ({ kind: "set_pattern", row: subject, ...patternAt(svg, event) }));
});

plot.addEventListener("click", (event) => {
  const svg = plot.querySelector("svg");
  const [kind, subject] = refOf(event.target.closest("[data-ref]"));
  if (kind === "look") return probe({ row: subject });
  if (!svg.dataset.plane || !tool()) return;
  const [left, top, width, height] = svg.dataset.plane.split(" ").map(Number);
  const { x, y } = within(svg, event.clientX, event.clientY);
  if (x < left || x > left + width || y < top || y > top + height) return;

  const { value, dataset } = tool();
  const pattern = patternAt(svg, event);
  if (value === "probe") probe({ probe: JSON.stringify(pattern.inputs) });
  if (value === "add") edit({ kind: "set_pattern", ...pattern, ...(dataset.targets && { targets: JSON.parse(dataset.targets) }) });
  if (value === "remove" && kind === "row") edit({ kind: "remove_pattern", row: subject });
});

// Dragging a link up or down changes its weight. By touch, that would take the place of scrolling.
network.addEventListener("pointerdown", (down) => {
  const mark = markAt(down.clientX, down.clientY);
  const [kind, subject] = refOf(mark);
  if (kind !== "link" || down.pointerType === "touch") return;
  const [layer, to, from] = subject.split(".");
  const tip = network.querySelector(`[data-ref="link:${subject}"][data-tip]`).dataset.tip;
  const start = parseFloat(tip.slice(tip.lastIndexOf(": ") + 2).replaceAll("−", "-"));
  const which = from === "bias" ? { kind: tip.startsWith("threshold") ? "set_threshold" : "set_bias" } : { kind: "set_weight", from };
  drag(down, (event) => ({ ...which, layer, to, value: (start + (down.clientY - event.clientY) * WEIGHT_PER_PIXEL).toFixed(2) }));
});

/** The row and column of a picture of many units or weights that a click is on. */
function cellAt(mark, event, rows, columns) {
  const box = mark.getBoundingClientRect();
  const place = (offset, size, count) => Math.min(count - 1, Math.max(0, Math.floor((offset / size) * count)));
  return [place(event.clientY - box.top, box.height, rows), place(event.clientX - box.left, box.width, columns)];
}

for (const panel of [network, document.getElementById("detail")]) {
  panel.addEventListener("click", (event) => {
    const mark = event.target.closest("[data-ref]") ?? (panel === network && markAt(event.clientX, event.clientY));
    let [kind, subject] = refOf(mark || null);
    if (kind === "links" || kind === "units") {
      const [owner, rows, columns] = subject.split(".").map(Number);
      const [row, column] = cellAt(mark, event, rows, columns);
      [kind, subject] = kind === "links" ? ["link", `${owner}.${row}.${column}`] : ["unit", `${owner}.${row * columns + column}`];
    }
    if (!kind) return;
    if (kind === "look") return probe({ row: subject });
    if (kind === "unit") show({ unit: subject });
    const { left, bottom } = mark.getBoundingClientRect();
    openPopover(kind, subject, ...(event.detail ? [event.clientX, event.clientY] : [left, bottom]));
  });
}

// Resting on a unit fills the plot with that unit's own map.
let zoomTimer = 0;
let zoomWanted = null;
function zoomTo(unit) {
  if (unit === zoomWanted) return;
  zoomWanted = unit;
  clearTimeout(zoomTimer);
  zoomTimer = setTimeout(() => (view.zoom ?? null) !== unit && show({ zoom: unit }, { key: "zoom", quiet: true }), ZOOM_DELAY_MS);
}
network.addEventListener("pointermove", (event) => {
  const [kind, subject] = refOf(event.target.closest("path[data-ref]"));
  if (!event.buttons) zoomTo(kind === "unit" ? subject : null);
});
network.addEventListener("pointerleave", () => zoomTo(null));

curve.addEventListener("click", (event) => seek(readingAt(curve.querySelector("svg"), event.clientX).step));
