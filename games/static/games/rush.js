// Shows the server's clock running down.

import { check } from "./connection.js";
import { board, byId, emit, fill, on, table } from "./table.js";

const WARN_AT = 10;

let zeroAt = 0;
let shown = Infinity;
let hasAsked = false;

function read(within) {
  const clock = within.querySelector("#clock");
  if (clock) zeroAt = Date.now() + clock.dataset.seconds * 1000;
  hasAsked = false;
  tick();
}

function tick() {
  if (board().dataset.clock !== "running" || document.hidden) return;
  const clock = byId("clock");
  const seconds = Math.max(0, (zeroAt - Date.now()) / 1000);
  const whole = Math.ceil(seconds);
  clock.querySelector("b").textContent = whole;
  clock.querySelector("progress").value = seconds;
  clock.classList.toggle("urgent", whole <= WARN_AT);
  if (whole <= WARN_AT && shown > WARN_AT) emit("board:announce", fill(table.dataset.warning, { seconds: whole }));
  if (whole < shown) emit("clock:second", whole);
  // A fresh reading can be a moment behind the last, which must not sound a second twice.
  shown = whole > shown + 1 ? whole : Math.min(shown, whole);
  if (seconds === 0 && !hasAsked) {
    hasAsked = true;
    setTimeout(check); // only the server can say that it is over
  }
}

on("board:swapped", () => read(board()));
on("board:agreed", (fresh) => fresh && read(fresh));
read(board());
setInterval(tick, 100);
