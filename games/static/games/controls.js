// Taps and keys: double taps, shortcuts, and confirming a category without a trip to the server.

import { all, board, byId, emit, on, revealQuestion, table } from "./table.js";
import { isBounce } from "./taps.js";

const ARROWS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const SHORTCUTS = { r: "roll", b: "bank", m: "mute" };

const REST_MS = 700;
const RUSH_REST_MS = 1200; // its end comes unasked

let lastTap = { at: -Infinity, x: 0, y: 0 };
let rest;

// A new result takes no taps until the hand that was playing has come to rest.
function waitForRest() {
  table.classList.add("settling");
  clearTimeout(rest);
  rest = setTimeout(() => table.classList.remove("settling"), board().dataset.clock ? RUSH_REST_MS : REST_MS);
}

function guardResult(event) {
  if (!table.matches(".settling")) return;
  if (event.key) {
    if (!event.target.matches("body, #headline") || !(event.key === " " || event.key in ARROWS)) return;
    event.preventDefault(); // it would scroll the result away
  }
  waitForRest();
}

function isDoubleTap({ detail, timeStamp: at, clientX: x, clientY: y }) {
  if (detail === 0) return false; // the keyboard
  if (isBounce({ at, x, y }, lastTap)) return true;
  lastTap = { at, x, y };
  return false;
}

function setPending(row) {
  const [previous] = all(".row.pending");
  previous?.classList.remove("pending");
  row?.classList.add("pending");
  byId("tray").classList.toggle("asking", Boolean(row));
  byId("confirmation").hidden = byId("question").hidden = !row;
  byId("chosen").value = row?.value ?? "";
  byId("question").textContent = row?.dataset.question ?? "";
  emit("board:carry-on");
  (row ? byId("confirm") : previous)?.focus({ preventScroll: true });
  if (row) revealQuestion();
}

function guardTap(event) {
  const control = event.target.closest("#table :is(button, a)");
  if (!control) {
    lastTap.at = -Infinity; // a finger that went to a die and back did not bounce
  } else if (isDoubleTap(event) || control.getAttribute("aria-disabled")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

function askInPlace(event) {
  const control = event.target.closest("#cancel, [data-question]");
  if (!control || !byId("confirmation") || event.defaultPrevented) return;
  event.preventDefault();
  if (control.matches(".pending")) byId("confirm").click();
  else setPending(control.id === "cancel" ? null : control);
}

function press(control) {
  if (control && control.offsetParent !== null) control.click();
}

function toggleDie(place, target) {
  const die = byId(`die-${place}`);
  press(die);
  if (die && !die.disabled && die !== target) {
    const state = die.checked ? table.dataset.held : table.dataset.released;
    emit("board:announce", `${die.getAttribute("aria-label")}: ${state}.`);
  }
}

function moveThroughRows(by) {
  const rows = all("button.row:enabled");
  const focused = rows.indexOf(document.activeElement);
  const from = focused < 0 ? rows.findIndex((row) => row.matches(".pending")) : focused;
  rows.at(from < 0 ? Math.min(by, 0) : (from + by) % rows.length).focus();
}

// A digit goes by the key's place, since some layouts put other signs there. A letter goes by
// what is printed on the key, unless the layout has no Latin letters.
const digitOf = ({ code, key }) =>
  (code.match(/^(?:Digit|Numpad)([1-5])$/) ?? key.match(/^([1-5])$/))?.[1];
const letterOf = ({ code, key }) =>
  (/^[ -~]$/.test(key) ? key : code.replace(/^Key/, "")).toLowerCase();

// Browsers press a button with either key, but a checkbox only with Space and a link with Enter.
const pressesByHand = ({ key, target }) =>
  (key === "Enter" && target.name === "hold") || (key === " " && target.matches("a.button"));

function onNameKey(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  const names = all("input[name=name]");
  const following = names[names.indexOf(event.target) + 1];
  if (following) following.select();
  else if (!event.repeat) press(byId("agree") ?? byId("roll"));
  following?.focus();
}

function onKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("#play ~ * input[name=name]")) return onNameKey(event);
  if (target.matches("input:not([type=checkbox], [type=radio]), select, textarea")) return;
  if (target.type === "radio" && key in ARROWS) return;
  if (digitOf(event)) {
    event.preventDefault(); // without Num Lock the pad would scroll, and Firefox searches on '
    if (!event.repeat) toggleDie(digitOf(event) - 1, target);
  } else if (key in ARROWS && all("button.row:enabled").length && !target.closest("details")) {
    event.preventDefault();
    moveThroughRows(ARROWS[key]);
  } else if (event.repeat) {
    if (key === "Enter" && table.contains(target)) event.preventDefault();
  } else if (pressesByHand(event)) {
    event.preventDefault();
    target.click();
  } else if (key === "Escape") {
    press(byId("keep-playing") ?? byId("cancel"));
  } else {
    press(byId(SHORTCUTS[letterOf(event)]));
  }
}

// Keys can reach a row while another seat's card is showing, and the row is the playing seat's.
function showOwnCard({ target }) {
  const [own] = target.matches("button.row") ? all(".to-play input") : [];
  if (own) own.checked = true;
}

document.addEventListener("focusin", showOwnCard);
document.addEventListener("click", guardTap, { capture: true });
document.addEventListener("click", askInPlace);
document.addEventListener("keydown", onKey);
document.addEventListener("keydown", guardResult);
document.addEventListener("pointerdown", guardResult);
on("board:swapped", ({ before }) => before.status === "playing" && byId("result") && waitForRest());
if (all(".fresh .result").length) waitForRest();
