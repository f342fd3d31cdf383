// Choosing the lessons to hand in, and printing or downloading them.

import { forget, load, save, workOn } from "./lesson-progress.js";
import { element, request } from "./lesson-requests.js";

const [form, student, preview, trouble, download, printing, forgetting] = ["choosing", "student", "preview", "trouble", "download", "print", "forget"].map((id) => document.getElementById(id));
const FORGET = forgetting.textContent;
const chosen = () => new FormData(form).getAll("lesson");

function isBegun(slug) {
  const { answers, figures } = workOn(slug);
  return figures.length > 0 || Object.values(answers).some((answer) => "done" in answer || "choice" in answer);
}

/** Resolves to null, and says why, if there is no hand-in to be had. */
async function handIn(standalone) {
  const work = { name: student.value, lessons: Object.fromEntries(chosen().map((slug) => [slug, workOn(slug)])) };
  trouble.textContent = chosen().length ? "Marking…" : "Choose at least one lesson.";
  if (!chosen().length) return null;
  try {
    const text = await (await request(`hand-in?standalone=${standalone}`, work)).text();
    trouble.textContent = "";
    return text;
  } catch (error) {
    trouble.textContent = error.message;
    return null;
  }
}

let newest;
async function showPreview() {
  const asked = (newest = handIn(false));
  const text = await asked;
  if (asked === newest) preview.innerHTML = text ?? "";
  return text;
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", () => {
  save("name", student.value);
  forgetting.textContent = FORGET;
  showPreview();
});
download.addEventListener("click", async () => {
  const text = await handIn(true);
  if (text) element("a", "", { href: URL.createObjectURL(new Blob([text], { type: "text/html" })), download: "hand-in.html" }).click();
});
printing.addEventListener("click", async () => {
  if (!(await showPreview())) return;
  await Promise.allSettled([...preview.querySelectorAll("img")].map((image) => image.decode()));
  print();
});
forgetting.addEventListener("click", () => {
  const sure = forgetting.textContent !== FORGET;
  forgetting.textContent = sure ? FORGET : "Press again to forget it for good";
  if (!sure) return;
  chosen().forEach(forget);
  showPreview();
});

const only = new URLSearchParams(location.search).get("lesson");
for (const box of form.querySelectorAll("[name=lesson]")) box.checked = only ? box.value === only : isBegun(box.value);
// On a slow connection a name may have been typed before this script arrives.
student.value ||= load("name") ?? "";
showPreview();
