// Sending edits, from forms and buttons, and undoing them.

import { closeEditors } from "./editors.js";
import { readGrid } from "./grid.js";
import { cancelSeeking, drawn, enqueue, playback, position, query, send, show } from "./player.js";
import { move, seek, shortenTimeline } from "./transport.js";

const redoable = [];

/** A preview is drawn but not kept, as during a drag. */
export function edit(change, { source, preview = false } = {}) {
  cancelSeeking();
  const task = async () => {
    const path = `runs/${position().run}/edit?${query({ preview })}`;
    const done = (await send("POST", path, { source, values: { edit: JSON.stringify(change) } })) === 200;
    if (done && !preview) redoable.length = 0;
    if (done && position().step === "0") shortenTimeline();
    drawn();
    return done;
  };
  return enqueue(task, preview && "preview");
}

export async function undo() {
  playback.playing = false;
  await enqueue(() => {});
  const { run, step, parent, parentStep } = position();
  closeEditors();
  if (!parent || !(await show({}, { run: parent, step: parentStep, phase: null }))) return;
  redoable.push({ run, step });
  drawn();
}

export function redo() {
  playback.playing = false;
  if (redoable.length) show({}, { ...redoable.pop(), phase: null });
}

/** With no edit after step 0, going back to step 0 is enough, and the timeline can still be scrubbed. */
export function restart() {
  playback.playing = false;
  return position().editedAt === "0" ? seek(0) : edit({ kind: "restart" });
}

function valueOf(field) {
  if ("list" in field.dataset) return new FormData(field.form).getAll(field.name);
  return field.type === "checkbox" ? field.checked : field.value;
}

/** A form's edit, with each field's value at the place that its dotted name gives. */
function readForm(form, fields) {
  const change = { ...JSON.parse(form.dataset.edit), ...(form.dataset.grid && readGrid(form)) };
  if ("randomSeed" in form.dataset) change.seed = Math.floor(Math.random() * 1e6);
  for (const field of fields.filter((field) => field?.name)) {
    const path = field.name.split(".");
    const parent = path.slice(0, -1).reduce((object, name) => (object[name] ??= {}), change);
    parent[path.at(-1)] = valueOf(field);
  }
  return change;
}

async function submit(form, fields, source) {
  const done = await edit(readForm(form, fields), { source });
  if (done && "closes" in form.dataset) closeEditors();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.edit) return;
  event.preventDefault();
  if (!("eachField" in form.dataset)) submit(form, [...form.querySelectorAll("input, select, textarea"), event.submitter], form);
});

document.addEventListener("change", ({ target }) => {
  if (target.form && "eachField" in target.form.dataset) submit(target.form, [target], target);
});

for (const type of ["input", "change"]) {
  document.addEventListener(type, ({ target }) => {
    if (!target.dataset.drags) return;
    const field = target.form.elements[target.dataset.drags];
    field.value = target.value;
    edit(readForm(target.form, [field]), { source: target.form, preview: type === "input" });
  });
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-edit]:not(form)");
  if (!button) return;
  const { edit: change, then } = button.dataset;
  closeEditors();
  if ((await edit(JSON.parse(change))) && then === "step") {
    show({ tab: "step" });
    move(1, playback.by === "phase" ? "phase" : "pattern");
  }
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("g[role=button]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
  if (!(event.ctrlKey || event.metaKey) || event.target.closest("input:not([type]), dialog")) return;
  const key = event.key.toLowerCase();
  if (key === "z" || key === "y") {
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  }
});

document.addEventListener("frame", () => {
  document.querySelector('[data-action="undo"]').disabled = !position().parent;
  document.querySelector('[data-action="redo"]').disabled = !redoable.length;
});
