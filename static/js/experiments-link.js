// Keeps the playground's Experiment link on the run and step that are on show.

const link = document.getElementById("experiment");

document.addEventListener("frame", () => {
  const { run, step } = document.querySelector("#position > span").dataset;
  link.href = `experiments/new?run=${run}&step=${step}`;
});
