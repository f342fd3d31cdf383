// A student's work, kept in this browser in the shape that app/lessons/hand_in.py reads.

import { tell } from "./messages.js";

const PREFIX = "connectarium.lessons.";
const unsaved = new Map(); // for a browser that refuses to store anything

export function load(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function save(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
    tell("This browser is not keeping your work. Allow this site to store data.", "error");
  }
}

export const workOn = (slug) => ({ answers: {}, figures: [], ...load(`work.${slug}`) });
export const forget = (slug) => save(`work.${slug}`, null);

/** Read afresh each time, so that two tabs do not undo each other's work. */
export function changeWork(slug, change) {
  const work = workOn(slug);
  change(work);
  save(`work.${slug}`, work);
}

export function countDone(slug, ids) {
  const { answers } = workOn(slug);
  return ids.filter((id) => answers[id]?.done).length;
}
