// Double taps. The second half would land on whatever the first one brought, unseen.

import { store, stored } from "./table.js";

// A tap this soon and this near is a bounce of the one before. iOS never counts taps for us.
export const isBounce = (tap, before) =>
  Math.abs(tap.at - before.at) < 350 && Math.hypot(tap.x - before.x, tap.y - before.y) < 32;

// On a quick network, what the first tap brought may be this whole page.
function guardArrival(arrivedBy, event) {
  if (event.detail === 0) return; // the keyboard
  const tap = { at: Date.now(), x: event.clientX, y: event.clientY };
  if (isBounce(tap, arrivedBy)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    store("sessionStorage", "tap", tap);
  }
}

const arrivedBy = stored("sessionStorage", "tap") ?? {};
addEventListener("click", (event) => guardArrival(arrivedBy, event), { capture: true });
