// Conveniences on every page: menus that close, the countdown to the next Daily, copying.

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (menu.contains(except)) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

const dueAt = new WeakMap();

function countDown() {
  for (const label of document.querySelectorAll("[data-countdown]")) {
    if (!dueAt.has(label)) dueAt.set(label, Date.now() + label.dataset.countdown * 1000);
    const minutes = Math.ceil((dueAt.get(label) - Date.now()) / 60000);
    const rest = String(minutes % 60).padStart(2, "0");
    label.textContent = minutes > 0 ? `${Math.floor(minutes / 60)}h ${rest}m` : "0m: it is out";
  }
}

countDown();
setInterval(countDown, 5000);

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  } catch {
    // There is no clipboard on plain HTTP, so offer the text to be copied by hand.
    const text = document.createElement("textarea");
    Object.assign(text, { value: button.dataset.copy, readOnly: true, rows: 3 });
    text.setAttribute("aria-label", "Your result, to copy");
    button.replaceWith(text);
    text.focus();
    text.select();
  }
});
