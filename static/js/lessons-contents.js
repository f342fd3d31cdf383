// The list of lessons: how far each has got, and where to carry on.

import { countDone } from "./lesson-progress.js";

function showProgress() {
  const lessons = [...document.querySelectorAll("[data-lesson]")].map((card) => {
    const ids = card.dataset.activities.split(" ").filter(Boolean);
    const done = countDone(card.dataset.lesson, ids);
    const finished = done === ids.length;
    card.classList.toggle("done", done > 0 && finished);
    card.querySelector("[data-progress]").textContent = !done ? "" : finished ? "✓ Done" : `${done} of ${ids.length} done`;
    return { card, done, finished };
  });
  const latest = lessons.findLastIndex(({ done }) => done);
  const next = [...lessons.slice(latest), ...lessons].find(({ finished }) => !finished);
  const link = document.getElementById("carry-on");
  link.hidden = latest >= 0 && !next;
  if (latest >= 0 && next) Object.assign(link, { href: next.card.href, textContent: `Carry on: ${next.card.firstElementChild.textContent}` });
}

// The Back button may bring this page back without running it again.
addEventListener("pageshow", showProgress);
