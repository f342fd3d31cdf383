// Light, dark or projector. A plain script, so that it runs before the first paint.
{
  const root = document.documentElement;
  let stored = null;
  try {
    stored = localStorage;
  } catch {
    // A frame inside another site may be refused storage. Its look then lasts only as long as the page.
  }
  root.dataset.look = stored?.getItem("look") ?? "";

  addEventListener("DOMContentLoaded", () => {
    const choice = document.getElementById("look");
    choice.value = root.dataset.look;
    choice.addEventListener("change", () => {
      root.dataset.look = choice.value;
      stored?.setItem("look", choice.value);
    });
  });
}
