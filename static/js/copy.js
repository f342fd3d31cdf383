// Buttons that copy the field whose id is in their `data-copies`.

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.copies) return;
  document.getElementById(target.dataset.copies).select();
  // Unlike the clipboard object, this also works over plain http, as a classroom server often is.
  if (document.execCommand("copy")) target.textContent = "Copied";
});
