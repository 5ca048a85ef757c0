// The names being typed for a shared game. They outlast a new board from the server, and a reload.

import { move } from "./connection.js";
import { all, board, byId, on, store, stored, table } from "./table.js";

const fields = (within = board()) => [...within.querySelectorAll("input[name=name]")];
const card = () => all("input[name=card]")[0].value;
const isUnstarted = () => board().dataset.status === "ready";
const address = location.pathname + location.search;

let hasTyped = false; // since the last request went out
let caret = null; // [start, end], in the field that keeps the focus
let addWasAt; // how far down the screen Add player was

function noteDraft() {
  const names = fields().map((field) => field.value);
  store("sessionStorage", "names", isUnstarted() && { address, names, card: card() });
}

// Only the server draws seats, so it is asked for any that this page lacks.
function restoreDraft() {
  const draft = stored("sessionStorage", "names");
  if (!isUnstarted()) return noteDraft();
  if (draft?.address !== address) return;
  fields().forEach((field, seat) => (field.value = draft.names[seat] ?? ""));
  if (draft.names.length === fields().length && draft.card === card()) return;
  const body = new URLSearchParams(new FormData(byId("play")));
  body.delete("name");
  for (const name of draft.names) body.append("name", name);
  body.set("card", draft.card);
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
  noteDraft();
});

restoreDraft();
