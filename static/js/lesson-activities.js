// What each sort of activity does. Each function takes an activity (see lesson.js), and returns its actions.

import { edit } from "./edits.js";
import { ask, element } from "./lesson-requests.js";
import { tell } from "./messages.js";
import { enqueue, position, setPlaying } from "./player.js";

function reveal(part) {
  part.hidden = false;
  part.focus({ preventScroll: true });
  part.scrollIntoView({ block: "nearest" });
}

function judge(line, right, text) {
  Object.assign(line, { className: right ? "met" : "unmet", textContent: text });
}

function nextHint({ part, button }) {
  part("hints").querySelector("[hidden]")?.removeAttribute("hidden");
  button("hint").ariaDisabled = !part("hints").querySelector("[hidden]");
}

async function replay({ slug, id, goTo }) {
  const { run, step, view } = await ask(`${slug}/runs`, { activity: id, replay: true });
  goTo({ run, step, ...view });
}

/** One of the lesson's own buttons, which edits the student's network. */
async function press(button) {
  for (const change of JSON.parse(button.dataset.edits)) if (!(await edit(change))) return;
  tell(`Done: ${button.textContent}.`);
}

function predict(activity) {
  const { box, part, button, kept, keep } = activity;
  const form = box.querySelector("form");
  const choices = [...form.querySelectorAll("input")];
  const answer = choices[form.dataset.answer];

  function draw() {
    const chosen = choices[kept().choice];
    if (!chosen) return;
    chosen.checked = true;
    for (const choice of choices) choice.disabled = true;
    part("commit").parentElement.hidden = true;
    part("run").hidden = false;
    if (!kept().done) return;
    button("explain").hidden = true;
    part("explain").hidden = false;
    const right = chosen === answer;
    judge(part("verdict"), right, right ? "✓ You predicted it." : `✗ The answer is: ${answer.labels[0].textContent.trim()}.`);
  }

  draw();
  return {
    submit() {
      keep({ choice: choices.findIndex((choice) => choice.checked) });
      draw();
      reveal(part("run"));
      // What the lesson says will happen is true from its own starting point.
      const setUp = box.querySelector("[data-set-up]");
      if (setUp?.dataset.setUp === "needed" || position().parent || position().step !== "0") setUp?.click();
    },
    edit: press,
    replay: () => replay(activity),
    explain() {
      keep({ done: true });
      draw();
      reveal(part("explain"));
    },
  };
}

function challenge(activity) {
  const { slug, id, part, kept, keep } = activity;
  const line = ({ passed, wanted, found }) => element("li", `${passed ? "✓" : "✗"} ${wanted}. Found: ${found}`, { className: passed ? "met" : "unmet" });
  part("explain").hidden = !(kept().done || kept().sawSolution);
  return {
    hint: () => nextHint(activity),
    edit: press,
    async check() {
      // What is checked is the frame on show, once any edit on its way has arrived.
      await setPlaying(false);
      await enqueue(() => {});
      const place = { run: position().run, step: Number(position().step) };
      const { passed, checks } = await ask(`${slug}/challenges/${id}`, place);
      part("checks").replaceChildren(...checks.map(line));
      if (!kept().done) keep({ ...place, done: passed, helped: Boolean(kept().sawSolution) });
      if (passed) reveal(part("explain"));
    },
    solve() {
      keep({ sawSolution: true });
      return replay(activity);
    },
  };
}

function pencil(activity) {
  const { slug, id, box, part, button, kept, keep, goTo, attempt } = activity;
  const path = `${slug}/exercises/${id}`;
  const field = box.querySelector("input");

  async function pose(seed) {
    const sheet = await ask(seed === undefined ? path : `${path}?seed=${seed}`);
    keep({ showing: sheet.seed });
    part("question").textContent = sheet.question;
    const given = Object.entries(sheet.given).map(([name, value]) => `${name} = ${value}`.replace("-", "−"));
    part("given").replaceChildren(...given.map((text) => element("li", text)));
    part("hints").replaceChildren(...sheet.hints.map((hint) => element("p", hint, { hidden: true })));
    part("verdict").textContent = field.value = "";
    button("hint").ariaDisabled = false;
    showWorking(kept().worked === sheet.seed ? (await ask(path, { seed: sheet.seed })).working : []);
  }

  function showWorking(lines) {
    part("working").replaceChildren(...lines.map((line) => element("li", line)));
    button("open").hidden = !lines.length;
  }

  attempt(() => pose(kept().showing));
  return {
    hint: () => nextHint(activity),
    renew: () => pose(),
    async submit() {
      const { showing: seed, worked, done } = kept();
      const { right, working } = await ask(path, { seed, value: field.value });
      if (worked === seed) return judge(part("verdict"), right, "You have seen this answer. Press New numbers for one that counts.");
      judge(part("verdict"), right, right ? "✓ Right." : "✗ Not yet. Check your signs, or take a hint.");
      if (right || !done) keep({ seed, value: field.value, done: right });
      if (right) keep({ worked: seed });
      showWorking(working);
    },
    async work() {
      showWorking((await ask(path, { seed: kept().showing })).working);
      keep({ worked: kept().showing });
    },
    open: async () => goTo({ run: (await ask(`${path}/runs`, { seed: kept().showing })).id }),
  };
}

function write({ box, kept, keep }) {
  const field = box.querySelector("textarea");
  field.value = kept().text ?? "";
  field.addEventListener("input", () => keep({ text: field.value, done: Boolean(field.value.trim()) }));
  return {};
}

export const SORTS = { predict, challenge, pencil, write };
