// An embedded run. No other page may be framed, so links either stay on this one or open a new tab.

import { position } from "./player.js";

const { address } = document.getElementById("stage").dataset;
const whole = document.getElementById("open-whole");

if (whole.dataset.look) document.documentElement.dataset.look = whole.dataset.look;

document.addEventListener("frame", () => (whole.href = `runs/${position().run}?step=${position().step}`));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download])");
  if (link?.closest(".tasks")) {
    event.preventDefault();
    location.assign(`${address}${address.includes("?") ? "&" : "?"}${link.search.slice(1)}`);
  } else if (link) link.target = "_blank";
});
