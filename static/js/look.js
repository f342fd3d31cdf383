// Light, dark or projector. A plain script, so that it runs before the first paint.
{
  const root = document.documentElement;
  root.dataset.look = localStorage.getItem("look") ?? "";

  addEventListener("DOMContentLoaded", () => {
    const choice = document.getElementById("look");
    choice.value = root.dataset.look;
    choice.addEventListener("change", () => {
      root.dataset.look = choice.value;
      localStorage.setItem("look", choice.value);
    });
  });
}
