// The upload and preview pages.

import { clearMessages, showError, tell } from "./messages.js";

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  const body = ctx.request.body;
  if (body.has("cells")) {
    body.set("file", new File([body.get("cells")], "Pasted cells"));
    body.delete("cells");
  }
});

document.addEventListener("htmx:after:request", (event) => {
  const { response, text, sourceElement } = event.detail.ctx;
  // Otherwise choosing the same file again, once it is mended, would not count as a change.
  for (const chooser of sourceElement.querySelectorAll("[type=file]")) chooser.value = "";
  if (response.status < 400) return clearMessages();
  event.preventDefault();
  showError(text, sourceElement);
});

document.addEventListener("htmx:after:swap", () => {
  const address = document.querySelector("[data-address]")?.dataset.address;
  if (address) history.replaceState(null, "", address);
});

document.addEventListener("htmx:error", () => tell("The server cannot be reached, or the file is too large. Try again.", "error"));
