// Errors go beside the field that caused them, and anything else at the foot of the page.

const notice = document.getElementById("notice");

export function clearMessages() {
  notice.replaceChildren();
  for (const error of document.querySelectorAll(".error:not(.lasting)")) error.remove();
  for (const field of document.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
}

export function tell(text, style = "notice") {
  notice.replaceChildren(Object.assign(document.createElement("p"), { className: style, textContent: text }));
}

/** Show the server's error fragment. `source` is the field or form that made the request, if one did. */
export function showError(html, source) {
  clearMessages();
  const error = new DOMParser().parseFromString(html, "text/html").querySelector(".error");
  if (!error) return tell("The server could not do that. Try again.", "error");
  const form = source?.closest("form");
  if (!form) return notice.append(error);

  const path = error.dataset.field.split(".");
  const named = [...form.elements].find((field) => path.includes(field.name?.split(".").pop()));
  const field = (source === form ? null : source) ?? cellAt(form, path) ?? named;
  field?.setAttribute("aria-invalid", "true");
  const beside = field?.closest(".scroller, fieldset, .buttons, .field") ?? form.querySelector(".scroller");
  if (beside) beside.after(error);
  else form.append(error);
  error.scrollIntoView({ block: "nearest" });
}

/** The cell of a grid that a path such as weights.1.0 points at. */
function cellAt(form, [role, row, column = 0]) {
  return form.querySelector("table.grid")?.tBodies[0].rows[row]?.querySelectorAll(`[data-role="${CSS.escape(role)}"]`)[column];
}
