// Puts what the server says on screen: swaps, focus, announcements, and word of trouble.

import { connect, isMoving, move } from "./connection.js";
import * as holds from "./holds.js";
import { all, board, byId, emit, on, revealQuestion, table } from "./table.js";

const words = table.dataset;

// What a move can change. The clock is left out, since it is paused without one.
const positionOf = ({ dataset: { path, status, step, hinted } }) =>
  [path, status, step, hinted].join();

let unanswered = null; // the position before a move whose reply never came

function announce(...sentences) {
  byId("announcer").textContent = sentences.filter(Boolean).join(" ");
}

function textOf(selector) {
  return all(selector).flatMap((each) => (each.hidden ? [] : each.textContent)).join(" ");
}

function showTrouble(sentence, { lasting = false } = {}) {
  const prompt = byId("prompt");
  if (!prompt || prompt.textContent === sentence) return;
  announce(sentence);
  prompt.dataset.usual ??= prompt.textContent;
  prompt.toggleAttribute("data-lasting", lasting);
  Object.assign(prompt, { textContent: sentence, className: "prompt refused" });
}

function clearTrouble(which) {
  const [prompt] = all(`.refused[data-usual]${which}`);
  if (!prompt) return;
  prompt.removeAttribute("data-lasting");
  Object.assign(prompt, { textContent: prompt.dataset.usual, className: "prompt" });
}

function restoreFocus(id) {
  const usable = (each) => each && !each.disabled && each.offsetParent !== null;
  const asked = all("[data-focus]").find(usable);
  // Only ever taken back from the body, so a player who is in a menu is left there.
  const lost = document.activeElement === document.body;
  if (lost || (asked && board().contains(document.activeElement))) {
    const choices = [asked, id && byId(id), byId("roll"), byId("resume")];
    choices.find(usable)?.focus({ preventScroll: !byId("result") });
  }
}

// Only when it changes: Safari throws after a hundred calls in a short time.
function rememberAddress() {
  const { path, here } = board().dataset;
  if (byId("result") && location.pathname === path) return; // it may hold History's filter
  if (path && location.pathname + location.search !== here) history.replaceState(null, "", here);
}

function swap({ request, fresh, refused }) {
  const before = { ...board().dataset };
  const { id, dataset } = document.activeElement;
  // htmx would scroll to it, and `restoreFocus` knows better.
  fresh.querySelector("[autofocus]")?.removeAttribute("autofocus");
  emit("board:swapping", { request, fresh });
  htmx.swap(board(), fresh.outerHTML, { swapStyle: "outerHTML", swapDelay: 0, settleDelay: 0 });
  const { path, step, status, clock, announce: news } = board().dataset;
  const moved = !refused && (step !== before.step || path !== before.path);
  board().classList.toggle("fresh", moved || status !== before.status);
  if (clock === "paused") clearTrouble(""); // it is about to be resumed
  holds.carryOver({ rolled: moved && request.kind === "roll", refused });
  rememberAddress();
  restoreFocus(dataset.returnsTo ?? id);
  const question = textOf(".question");
  if (question) announce(question);
  else announce(news, textOf(".hints, #prompt, #headline, .result .badge"));
  if (question && request.kind !== "seats") revealQuestion();
  emit("board:swapped", { request, before, moved });
}

// A board that shows the same position is left alone, so that checking never disturbs a tap.
on("board:received", (reply) => {
  const { fresh, request } = reply;
  const agrees = (name) => fresh.dataset[name] === board().dataset[name];
  const isSame = positionOf(fresh) === positionOf(board()) && ["clock", "day"].every(agrees);
  if (request.isMove || !isSame) {
    swap(reply);
  } else {
    holds.agreeWith(fresh);
    emit("board:agreed", fresh);
  }
  if (!request.isMove && unanswered === positionOf(fresh)) emit("move:lost");
  unanswered = null;
});

on("board:unreachable", ({ request, sentence }) => {
  if (request.isMove) unanswered = positionOf(board());
  showTrouble(`${sentence || words.away} ${words.meanwhile}`, { lasting: true });
});
on("board:agreed", () => clearTrouble("[data-lasting]"));
on("board:carry-on", () => clearTrouble(":not([data-lasting])"));
on("holds:changed", () => clearTrouble(":not([data-lasting])"));
on("board:announce", announce);
on("move:lost", () => showTrouble(words.lost));
on("move:refused", showTrouble);

table.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (!button?.dataset.move) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  if (button.name) body.append(button.name, button.value);
  const url = button.getAttribute("formaction") ?? form.getAttribute("action");
  rememberAddress();
  move({ kind: button.dataset.move, url, body, rolls: button.dataset.rolls });
});

// While a move is out, the board that the player is tapping is about to be replaced.
table.addEventListener(
  "click",
  (event) => {
    if (isMoving() && event.target.closest("[data-move]")) event.preventDefault();
  },
  { capture: true },
);

// A language or a theme draws the page again, and only this page knows which question is open.
byId("preferences")?.addEventListener("submit", ({ target }) => {
  const { path, step } = board().dataset;
  if (!path || byId("result")) return;
  const pending = byId("chosen")?.value ?? "";
  const asking = byId("keep-playing")?.dataset.returnsTo ?? "";
  const question = new URLSearchParams({ pending, asking, step });
  target.next.value = pending || asking ? `${path}?${question}` : path;
});

connect();
