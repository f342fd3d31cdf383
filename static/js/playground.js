// The playground's entry point: buttons, view controls, and telling the server how large each panel is.

import { closeEditors, share } from "./editors.js";
import { redo, restart, undo } from "./edits.js";
import "./copy.js";
import "./cue.js";
import { cellsOf } from "./grid.js";
import { cancelSeeking, drawn, playback, position, show, view } from "./player.js";
import { probe } from "./pointer.js";
import { move, seek, togglePlay } from "./transport.js";

const ACTIONS = {
  play: togglePlay,
  forward: () => move(1),
  back: () => move(-1),
  restart,
  undo,
  redo,
  share,
  close: closeEditors,
  cancel: cancelSeeking,
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action], [data-set]");
  if (button?.dataset.action) ACTIONS[button.dataset.action](button);
  if (!button?.dataset.set) return;
  const { phase, ...changes } = JSON.parse(button.dataset.set);
  if (phase !== undefined) playback.playing = false;
  show(changes, phase === undefined ? {} : { phase });
});

const tryProbe = (form) => probe({ probe: JSON.stringify(cellsOf(form, "input")) }, form);

document.addEventListener("change", ({ target }) => {
  if (target.dataset.viewField) show({ [target.dataset.viewField]: target.type === "checkbox" ? target.checked : target.value });
  if (target.id === "tool") show({ handles: ["move", "remove"].includes(target.value) });
  if (target.form?.id === "probe" && target.type !== "text") tryProbe(target.form);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "probe") tryProbe(form);
  else if ("viewForm" in form.dataset) show(Object.fromEntries(new FormData(form)), { source: form });
  else return;
  event.preventDefault();
});

/** A field that has been used ignores its attributes, so after an undo a morph alone would leave it wrong. */
function resetSettings() {
  for (const field of document.querySelectorAll("#sidebar [data-each-field] :is(input, select), #detail-tools select[data-view-field]")) {
    if (field.type === "checkbox") field.checked = field.defaultChecked;
    else if (field.options) field.selectedIndex = [...field.options].findIndex((option) => option.defaultSelected);
    else if (field !== document.activeElement) field.value = field.defaultValue;
  }
}

let chromeShown = position().chrome;
let phaseShown = "";
document.addEventListener("frame", () => {
  const { chrome, phase } = position();
  if (chrome !== chromeShown) resetSettings();
  if (phase !== phaseShown) {
    const detail = document.getElementById("detail");
    detail.scrollTop = Math.max(0, (detail.querySelector(".phase.open")?.offsetTop ?? 0) - 44);
  }
  [chromeShown, phaseShown] = [chrome, phase];

  for (const tool of document.querySelectorAll("[data-on-tab]")) tool.classList.toggle("shown", tool.dataset.onTab === view.tab);
  for (const button of document.querySelectorAll(".tabs [data-set]")) {
    const { tab, plot } = JSON.parse(button.dataset.set);
    if (tab) button.ariaPressed = tab === view.tab;
    else if (view.plot) button.ariaPressed = plot === view.plot;
  }
});

// Pictures are drawn to fit their panels, so that text keeps its size on any screen.
function measure() {
  const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const pixels = (length) => Math.max(120, Math.min(2400, Math.round(length / scale)));
  const panels = [...document.querySelectorAll("[data-size]")];
  const sizes = panels.map((panel) => [panel.dataset.size, `${pixels(panel.offsetWidth)}x${pixels(panel.offsetHeight)}`]);
  const changed = sizes.some(([name, size]) => view[name] !== size);
  Object.assign(view, Object.fromEntries(sizes));
  return changed;
}

const { goal, hidden } = document.getElementById("stage").dataset;

// A lesson or an embedded page names the controls that it does without.
const hiding = new CSSStyleSheet();
for (const name of hidden.split(" ")) hiding.insertRule(`[data-control="${CSS.escape(name)}"] { display: none !important; }`);
document.adoptedStyleSheets.push(hiding);

measure();
if (goal) seek(goal);
else {
  drawn();
  show();
}
const observer = new ResizeObserver(() => measure() && show({}, { key: "resize", quiet: true }));
for (const panel of document.querySelectorAll("[data-size]")) observer.observe(panel);
