// A hold is a checkbox, so it shows at once. This saves the selection in the background:
// one request at a time, the latest winning.

const table = document.getElementById("table");
const board = () => document.getElementById("board");
const dice = () => [...board().querySelectorAll("[name=hold]")];
const position = () => `${board().dataset.path}${board().dataset.step}`;

let saving = false;
let queued = false;
let moving = null; // while a request for a new board is out: the dice toggled meanwhile

// A reload can overtake a save, so an unsaved selection is also noted in the tab.
function note(held) {
  if (held) board().dataset.unsaved = "true";
  else delete board().dataset.unsaved;
  try {
    sessionStorage.setItem("unsaved-holds", JSON.stringify(held && { at: position(), held }));
  } catch {
    // Storage is blocked, and the save alone will have to do.
  }
}

function noted() {
  try {
    const found = JSON.parse(sessionStorage.getItem("unsaved-holds"));
    return found?.at === position() ? found.held : null;
  } catch {
    return null;
  }
}

function send() {
  const { path, query } = board().dataset;
  const body = new URLSearchParams(new FormData(document.getElementById("dice")));
  queued = false;
  return fetch(`${path}hold/${query}`, { method: "POST", body, keepalive: true });
}

async function save() {
  note(dice().map((die) => die.checked));
  queued = true;
  if (saving || moving) return;
  saving = true;
  while (queued && !moving) {
    const at = position();
    const reply = await send().catch(() => null);
    if (at !== position() || moving) continue; // late: a move has overtaken it
    const reached = reply && reply.status < 500;
    table.dispatchEvent(new Event(reached ? "board:carry-on" : "board:away"));
    if (reached && !queued) note(null);
    if (reached && !reply.ok) table.dispatchEvent(new Event("board:refresh"));
  }
  saving = false;
}

function restore(wanted) {
  const differing = dice().filter((die, place) => {
    return !die.disabled && wanted?.[place] === !die.checked;
  });
  for (const die of differing) die.checked = !die.checked;
  if (differing.length) save();
}

table.addEventListener("change", ({ target }) => {
  if (target.name !== "hold") return;
  if (moving) moving[target.value] = target.checked;
  save();
});

table.addEventListener("htmx:beforeRequest", ({ detail }) => {
  moving = [];
  detail.xhr.addEventListener("loadend", () => {
    if (!moving) return; // a new board came
    moving = null;
    if (queued) save();
  });
});

table.addEventListener("board:swapped", () => {
  const toggled = moving;
  moving = null;
  queued = false;
  restore(noted() ?? toggled);
});

window.addEventListener("online", () => board().dataset.unsaved && save());
window.addEventListener("pagehide", () => queued && !moving && send());
restore(noted());
