// The names being typed for a shared game. They outlast a new board from the server, and a reload.

import { move } from "./connection.js";
import { all, board, byId, csrfToken, on, store, stored, table } from "./table.js";

const fields = (within = board()) => [...within.querySelectorAll("input[name=name]")];
const card = () => all("input[name=card]")[0].value;
const choice = () => all("input[name=own_seat]")[0];
const isUnstarted = () => board().dataset.status === "ready";
const isSeating = () => all(".setup").length > 0; // before a game, or in the question about a new one
const opened = location.pathname + location.search;
// With the token, so that the draft is not the next player's.
const address = () => (isUnstarted() ? opened : board().dataset.path) + csrfToken;

let hasTyped = false; // since the last request went out
let caret = null; // [start, end], in the field that keeps the focus
let addWasAt; // how far down the screen Add player was

function noteDraft() {
  const names = fields().map((field) => field.value);
  const seating = isSeating() && { card: card(), seat: choice().value };
  store("sessionStorage", "names", seating && { address: address(), names, ...seating });
}

// Shows what the server will make of the names so far: whose seat each is.
function showMarks() {
  if (!choice()) return;
  const spelt = (name) => name.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  const names = fields().map((field) => spelt(field.value));
  const seatOf = (account) => (account ? names.indexOf(spelt(account.slice(0, 20))) : -1);
  const theirs = all("[name=pick]").map((pick) => seatOf(pick.value));
  const named = seatOf(choice().dataset.account);
  const usual = named < 0 ? names.findIndex((_, seat) => !theirs.includes(seat)) : named;
  const own = choice().value || String(usual);
  for (const mark of all("[name=mark]")) mark.setAttribute("aria-pressed", mark.value === own);
  for (const pick of all("[name=pick]")) {
    pick.setAttribute("aria-pressed", ![-1, Number(own)].includes(seatOf(pick.value)));
  }
}

// Only the server draws seats, so it is asked for any that this page lacks.
function restoreDraft() {
  const draft = stored("sessionStorage", "names");
  if (!isSeating()) return noteDraft();
  if (draft?.address !== address()) return;
  fields().forEach((field, seat) => (field.value = draft.names[seat] ?? ""));
  showMarks();
  const isDrawn = draft.card === card() && draft.seat === choice().value;
  if (draft.names.length === fields().length && isDrawn) return;
  const body = new URLSearchParams(new FormData(byId("play")));
  body.delete("name");
  for (const name of draft.names) body.append("name", name);
  body.set("card", draft.card);
  body.set("own_seat", draft.seat ?? "");
  move({ kind: "seats", url: byId("add-seat").getAttribute("formaction"), body });
}

// The new board has the names as they were sent, and the player may have typed on since.
function carryOver({ request, fresh }) {
  const [typed, drawn] = [fields(), fields(fresh)];
  if (drawn.length < typed.length && request.body?.has("remove")) {
    typed.splice(request.body.get("remove"), 1);
  }
  caret = null;
  typed.slice(0, drawn.length).forEach((field, seat) => {
    if (request.body?.has("pick") && field.value === request.body.getAll("name")[seat]) return;
    drawn[seat].defaultValue = field.value;
    if (!hasTyped || field !== document.activeElement) return;
    for (const each of fresh.querySelectorAll("[data-focus]")) delete each.dataset.focus;
    drawn[seat].dataset.focus = "";
    caret = [field.selectionStart, field.selectionEnd];
  });
  addWasAt = byId("add-seat")?.getBoundingClientRect().top;
}

function noteTyping({ target }) {
  if (target.name !== "name") return;
  hasTyped = true;
  showMarks();
  noteDraft();
}

table.addEventListener("input", noteTyping);
table.addEventListener("focusin", noteTyping);
on("move:sent", () => (hasTyped = false));
on("board:swapping", carryOver);
on("board:swapped", ({ request }) => {
  if (caret) all("[data-focus]")[0].setSelectionRange(...caret);
  // On a page that scrolls, a new row of names would push the buttons from under the finger.
  const add = request.kind === "seats" && byId("add-seat");
  if (add) scrollBy(0, add.getBoundingClientRect().top - addWasAt);
  showMarks();
  noteDraft();
});

restoreDraft();
