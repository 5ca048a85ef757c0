// Conveniences on every page: local time, menus that close, the countdown to the next Daily, sharing.

import { byId, csrfToken, fill, hasPlayerChanged, unlessBlocked } from "./table.js";

function nameTheZone() {
  const { root, zone: used } = document.documentElement.dataset;
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const isNamed = () => document.cookie.split("; ").includes(`yacht_zone=${zone}`);
  if (zone === used || isNamed()) return;
  document.cookie = `yacht_zone=${zone}; path=${root}; max-age=31536000; samesite=lax`;
  // This page was drawn before the site knew. A board catches up with its next move.
  if (isNamed() && document.querySelector(".reading time")) location.reload();
}

unlessBlocked(nameTheZone); // without cookies, times stay in UTC, and say so

// Back may bring a page out of the browser's memory, with the last player's record on it.
addEventListener("pageshow", (event) => event.persisted && hasPlayerChanged() && location.reload());

// A language or a theme leads back to the address as it is now, with any step after its #.
byId("preferences")?.addEventListener("click", ({ target, currentTarget: { next } }) => {
  if ("here" in next.dataset) next.value = location.href;
  if (target.getAttribute("form") !== "play") return;
  target.removeAttribute("form"); // the board's scripts keep what it holds
  target.formAction = target.formAction.split("?")[0];
});
if (!csrfToken) byId("preferences")?.remove(); // no cookie would remember the choice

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
    const left = { hours: Math.floor(minutes / 60), minutes: String(minutes % 60).padStart(2, "0") };
    if (minutes > 0) label.textContent = fill(label.dataset.form ?? "", left);
    else label.closest("[data-then]").textContent = label.closest("[data-then]").dataset.then;
  }
}

countDown();
setInterval(countDown, 5000);

// Only Apple's home-screen apps set `standalone`.
if (navigator.standalone && navigator.share) {
  import(document.querySelector("meta[name=downloads]").content);
}

async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
    button.setAttribute("aria-live", "polite");
    button.textContent = document.body.dataset.copied;
  } catch {
    // There is no clipboard on plain HTTP, so offer the text to be copied by hand.
    const box = document.createElement("textarea");
    Object.assign(box, { value: text, readOnly: true, rows: 4 });
    box.setAttribute("aria-label", document.body.dataset.toCopy);
    button.replaceWith(box);
    box.focus();
    box.select();
  }
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-share], [data-copy]");
  if (!button) return;
  const text = button.dataset.share ?? button.dataset.copy;
  if (!button.dataset.share || !navigator.share) return copy(button, text);
  // Closing the sheet, or tapping again while it is open, is no failure.
  const isHarmless = ({ name }) => name === "AbortError" || name === "InvalidStateError";
  await navigator.share({ text }).catch((error) => isHarmless(error) || copy(button, text));
});
