// Keeps the board true to the server: swaps, focus, announcements, and a lost connection.

const table = document.getElementById("table");
const board = () => document.getElementById("board");
const gameUrl = (route = "") => board().dataset.path + route + board().dataset.query;
const AWAY = "Cannot reach the server. Your game is safe: check your connection and try again.";

let before = { step: null, focus: "" };

function announce(...sentences) {
  document.getElementById("announcer").textContent = sentences.filter(Boolean).join(" ");
}

function textOf(selector) {
  const shown = [...board().querySelectorAll(selector)].filter((each) => !each.hidden);
  return shown.map((each) => each.textContent).join(" ");
}

function showTrouble(sentence) {
  const prompt = document.getElementById("prompt");
  announce(sentence);
  if (!prompt) return;
  prompt.dataset.usual ??= prompt.textContent;
  Object.assign(prompt, { textContent: sentence, className: "prompt refused" });
}

function clearTrouble() {
  const prompt = board().querySelector(".refused[data-usual]");
  if (prompt) Object.assign(prompt, { textContent: prompt.dataset.usual, className: "prompt" });
}

function refresh() {
  htmx.ajax("GET", gameUrl(), { source: table });
}

// Asks quietly first, so that coming back to an unchanged game never drops a tap.
async function catchUp() {
  const shown = board();
  if (shown.dataset.status !== "playing" || document.hidden) return;
  const ticked = () => [...shown.querySelectorAll("[name=hold]:checked")].map((die) => die.value);
  const held = shown.dataset.unsaved ? null : ticked().join();
  const reply = await fetch(gameUrl("record.json")).catch(() => null);
  if (!reply?.ok) return;
  const record = await reply.json();
  if (board() !== shown) return;
  clearTrouble();
  const moved = String(record.step) !== shown.dataset.step || record.status !== "playing";
  const reheld = held === ticked().join() && held !== record.held.join();
  if (moved || reheld) refresh();
}

function restoreFocus() {
  const usable = (each) => each && !each.disabled && each.offsetParent !== null;
  const asked = [...board().querySelectorAll("[data-focus]")].find(usable);
  const choices = [
    asked,
    before.focus && document.getElementById(before.focus),
    document.getElementById("roll"),
    document.getElementById("resume"),
  ];
  // Only ever taken back from the body, so a player who is in a menu is left there.
  const lost = document.activeElement === document.body;
  if (lost || (asked && board().contains(document.activeElement))) {
    choices.find(usable)?.focus({ preventScroll: true });
  }
}

function rememberAddress() {
  if (board().dataset.path) history.replaceState(null, "", gameUrl());
}

table.addEventListener("htmx:beforeRequest", rememberAddress);

table.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { status, responseText } = detail.xhr;
  if (status === 409 || status === 422) {
    Object.assign(detail, { shouldSwap: true, isError: false });
  } else if (status >= 400) {
    const isSentence = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    Object.assign(detail, { isError: false });
    showTrouble(isSentence ? responseText : AWAY);
  }
  const { id, dataset } = document.activeElement;
  before = { step: board().dataset.step, focus: dataset.returnsTo ?? id };
});

table.addEventListener("htmx:afterSettle", () => {
  const { step, status, announce: news } = board().dataset;
  board().classList.toggle("fresh", step !== before.step || status === "finished");
  rememberAddress();
  restoreFocus();
  const question = textOf(".question");
  if (question) announce(question);
  else announce(news, textOf(".hints, #prompt, #headline, .result .badge"));
  table.dispatchEvent(new Event("board:swapped"));
});

table.addEventListener("htmx:sendError", () => showTrouble(AWAY));
table.addEventListener("htmx:timeout", () => showTrouble(AWAY));
table.addEventListener("board:away", () => showTrouble(AWAY));
table.addEventListener("board:carry-on", clearTrouble);
table.addEventListener("board:refresh", refresh);
table.addEventListener("board:announce", (event) => announce(event.detail));

document.addEventListener("visibilitychange", catchUp);
window.addEventListener("focus", catchUp);
window.addEventListener("online", catchUp);
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
