// Keeps the screen on while a game is in play, since a group may think for minutes without a tap.

import { board, on } from "./table.js";

let held = Promise.resolve(null);

// A browser lets go by itself when the tab is hidden, and may refuse, as on a low battery.
async function follow(lock) {
  if (board().dataset.status !== "playing" || document.hidden) return lock?.release();
  return lock && !lock.released ? lock : navigator.wakeLock?.request("screen");
}

function update() {
  held = held.then(follow).catch(() => null);
}

on("board:swapped", update);
document.addEventListener("visibilitychange", update);
update();
