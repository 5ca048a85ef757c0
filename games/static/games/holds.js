// A hold is a checkbox, so it shows at once. This keeps the selection until the server has it.

import { board, emit, store, stored, table } from "./table.js";

// Most selections go with the roll that follows them, and need no request of their own.
const SAVE_AFTER_MS = 3000;

const dice = (within = board()) => [...within.querySelectorAll("[name=hold]")];
const ticked = (within) => dice(within).flatMap((die) => (die.checked ? [die.value] : []));
const step = () => Number(board().dataset.step);
const path = () => board().dataset.path;
const noteKey = () => `holds:${path()}`;

let unsaved = null; // {path, step, held, due}

// Noted in the tab as well, since a reload can overtake the save.
function note(selection) {
  unsaved = selection;
  board().toggleAttribute("data-unsaved", Boolean(selection));
  store("sessionStorage", noteKey(), selection);
}

function tick(held) {
  for (const die of dice()) die.checked = held.includes(die.value);
}

export const pending = () => unsaved;
export const fields = () => (unsaved?.held ?? ticked()).map((die) => ["hold", die]);

export function saved(selection) {
  if (selection === unsaved) note(null);
}

export function hurry() {
  if (unsaved) unsaved.due = 0;
}

/** The server's board is the one on screen. Its selection wins, unless ours is newer. */
export function agreeWith(fresh) {
  if (!unsaved) tick(ticked(fresh));
}

/** A new board is on screen. Dice toggled while a roll was out keep what the player chose. */
export function carryOver({ rolled = false, refused = false } = {}) {
  const isSameRoll = unsaved?.path === path() && unsaved.step + rolled === step();
  const isCurrent = isSameRoll && "canHold" in board().dataset;
  // A refusal shows the dice as they were sent, without having saved them.
  const isStored = isCurrent && !refused && unsaved.held.join() === ticked().join();
  note(isCurrent && !isStored ? { ...unsaved, step: step() } : null);
  if (unsaved) tick(unsaved.held);
}

table.addEventListener("change", ({ target }) => {
  if (target.name !== "hold") return;
  note({ path: path(), step: step(), held: ticked(), due: Date.now() + SAVE_AFTER_MS });
  emit("holds:changed", target);
});

unsaved = stored("sessionStorage", noteKey());
hurry();
carryOver();
