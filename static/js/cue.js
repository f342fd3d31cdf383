// Ways to make a cue for recall: load a stored pattern, flip some pixels, or hide half of them.

const FLIPPED_SHARE = 0.15;

const CHANGES = {
  load(pixels, { value }) {
    pixels.forEach((pixel, place) => Object.assign(pixel, { checked: value[place] === "1", indeterminate: false }));
  },
  noise(pixels) {
    for (let left = Math.ceil(FLIPPED_SHARE * pixels.length); left > 0; left--) {
      const [pixel] = pixels.splice(Math.floor(Math.random() * pixels.length), 1);
      pixel.checked = !pixel.checked;
    }
  },
  half(pixels) {
    for (const pixel of pixels.slice(Math.ceil(pixels.length / 2))) pixel.indeterminate = true;
  },
};

function change({ type, target }) {
  if (!target.dataset.cue || (type === "change") !== (target.tagName === "SELECT")) return;
  CHANGES[target.dataset.cue]([...target.form.querySelectorAll(".pixels input")], target);
  target.form.requestSubmit();
}

document.addEventListener("click", change);
document.addEventListener("change", change, { capture: true });
