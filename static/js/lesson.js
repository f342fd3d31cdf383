// A lesson beside the playground: its activities, its progress, and the figures kept for the hand-in.

import { SORTS } from "./lesson-activities.js";
import { changeWork, countDone, workOn } from "./lesson-progress.js";
import { ask, element } from "./lesson-requests.js";
import { position, view } from "./player.js";

const lesson = document.getElementById("lesson");
const { slug } = lesson.dataset;
const boxes = [...lesson.querySelectorAll(".activity")];
const withheld = document.getElementById("withheld");
// The student carries on from the activity that the playground was set up for.
const returnTo = boxes.find((box) => box.dataset.id === new URLSearchParams(location.search).get("at"));

/** What follows a prediction would give it away, so it waits, unless the student has been further already. */
function withholdTheRest() {
  const { answers, showsAll } = workOn(slug);
  const reached = boxes.findLastIndex((box) => box === returnTo || answers[box.dataset.id]?.done);
  const isOpen = (box, place) => place >= reached && box.dataset.sort === "predict" && answers[box.dataset.id]?.choice === undefined;
  const pieces = [...document.getElementById("lesson-body").children];
  const open = showsAll ? undefined : boxes.find(isOpen);
  const last = open ? pieces.indexOf(open) : pieces.length;
  pieces.forEach((piece, place) => (piece.hidden = place > last));
  withheld.hidden = last >= pieces.length - 1;
}

withheld.querySelector("button").addEventListener("click", () => {
  changeWork(slug, (work) => (work.showsAll = true));
  withholdTheRest();
  lesson.focus({ preventScroll: true });
});

function showProgress() {
  const { answers } = workOn(slug);
  withholdTheRest();
  const ids = boxes.map((box) => box.dataset.id);
  for (const box of boxes) box.classList.toggle("done", Boolean(answers[box.dataset.id]?.done));
  if (ids.length) document.getElementById("progress").textContent = `${countDone(slug, ids)} of ${ids.length} done`;
}

/** Keep some readings true to the frame on show. One request goes at a time, so that Play is not held up. */
function watch(list, id) {
  let asking = false;
  let shown = "";
  async function refresh() {
    const { run, step } = position();
    if (asking || !list.offsetParent || shown === run + step) return;
    asking = true;
    const readings = await ask(`${slug}/readings/${id}`, { run, step: Number(step) }).catch(() => ({}));
    for (const label of list.querySelectorAll("dt")) label.nextElementSibling.textContent = readings[label.textContent] ?? "…";
    [asking, shown] = [false, run + step];
    setTimeout(refresh);
  }
  document.addEventListener("frame", refresh);
  new ResizeObserver(refresh).observe(list);
}

function bringToLife(box) {
  const { id, sort } = box.dataset;
  const part = (name) => box.querySelector(`[data-part="${name}"]`);

  async function attempt(action) {
    if (box.ariaBusy === "true") return;
    box.ariaBusy = true;
    part("trouble").textContent = "";
    try {
      await action();
    } catch (error) {
      part("trouble").textContent = error.message;
    }
    box.ariaBusy = null;
  }

  const actions = SORTS[sort]({
    slug,
    id,
    box,
    part,
    attempt,
    button: (name) => box.querySelector(`[data-do="${name}"]`),
    kept: () => workOn(slug).answers[id] ?? {},
    keep(changes) {
      changeWork(slug, ({ answers }) => (answers[id] = { ...answers[id], ...changes }));
      showProgress();
    },
    // Another run may be another kind of network, with other controls, so the page is loaded anew.
    goTo: (place) => location.assign(`lessons/${slug}?${new URLSearchParams({ at: id, ...place })}`),
  });
  if (part("watch")) watch(part("watch"), id);
  box.addEventListener("click", ({ target }) => target.dataset.do && attempt(() => actions[target.dataset.do](target)));
  box.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(actions.submit);
  });
}

function showFigures() {
  const lines = workOn(slug).figures.map(({ figure, caption, view: { step } }, place) => {
    const name = caption || `${figure} at step ${step}`;
    const remove = element("button", "Remove", { type: "button", className: "link", ariaLabel: `Remove ${name}` });
    remove.addEventListener("click", () => {
      changeWork(slug, ({ figures }) => figures.splice(place, 1));
      showFigures();
      keeping.elements.caption.focus();
    });
    const line = element("li", `${name} `);
    line.append(remove);
    return line;
  });
  document.getElementById("figures").replaceChildren(...lines);
}

const keeping = document.getElementById("keep-figure");
keeping.addEventListener("submit", (event) => {
  event.preventDefault();
  const { run, step, phase } = position();
  // Paper is not this screen, so the figure is drawn at the usual size.
  const looks = Object.entries({ ...view, step, phase }).filter(([name, value]) => !name.endsWith("_size") && value !== "" && value !== null);
  changeWork(slug, ({ figures }) => figures.push({ ...Object.fromEntries(new FormData(keeping)), run, view: Object.fromEntries(looks) }));
  keeping.elements.caption.value = "";
  showFigures();
});

document.addEventListener("frame", () => {
  document.getElementById("all-controls").href = `runs/${position().run}?step=${position().step}`;
  unfoldSettings();
});

/** The few settings that a lesson shows need no folding away. */
function unfoldSettings() {
  for (const folded of document.querySelectorAll("#sidebar details:not([open])")) folded.open = true;
}

// On a phone the playground is below the lesson, and one button goes there and back.
const hop = document.getElementById("hop");
let readingAt = 0;
const isReading = () => lesson.getBoundingClientRect().bottom > innerHeight / 2;
addEventListener("scroll", () => (hop.textContent = isReading() ? "Playground ↓" : "Lesson ↑"));
hop.addEventListener("click", () => {
  if (!isReading()) return scrollTo(0, readingAt);
  readingAt = scrollY;
  scrollBy(0, lesson.getBoundingClientRect().bottom);
});

if (lesson.dataset.speed) {
  const slider = document.getElementById("speed");
  slider.value = slider.dataset.speeds.split(" ").filter((speed) => Number(speed) < lesson.dataset.speed).length;
  slider.dispatchEvent(new Event("input"));
}

boxes.forEach(bringToLife);
showProgress();
showFigures();
unfoldSettings();

returnTo?.focus({ preventScroll: true });
returnTo?.scrollIntoView();
