// Points travel from where they were scored to the total, which counts up.
// The page's own text is the true figure throughout: the count is drawn over it.

import { all, board, on, prefersStillness, table } from "./table.js";

const TRAVEL_MS = 380;
const COUNT_MS = 420;

let handWas = null; // where Rush showed the points that Bank would take

function centre(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return `${left + scrollX + width / 2}px ${top + scrollY + height / 2}px`;
}

function travel(points, from, total) {
  const chip = Object.assign(document.createElement("span"), { className: "travelling" });
  chip.dataset.points = points;
  table.append(chip);
  const path = { translate: [from, centre(total)], scale: [1.25, 0.8], opacity: [1, 1, 1, 0] };
  chip.animate(path, { duration: TRAVEL_MS, easing: "ease-in" }).onfinish = () => chip.remove();
}

function countUp(total, from, delay, duration = COUNT_MS) {
  const to = Number(total.textContent);
  const startsAt = performance.now() + delay;
  (function frame() {
    const done = Math.max(0, (performance.now() - startsAt) / duration);
    if (done >= 1) return delete total.dataset.counting;
    total.dataset.counting = Math.round(from + (to - from) * (1 - (1 - done) ** 2));
    requestAnimationFrame(frame);
  })();
}

on("move:sent", () => {
  const [hand] = all("#hand b");
  handWas = hand && centre(hand);
});

on("board:swapped", ({ before, moved }) => {
  if (prefersStillness() || before.path !== board().dataset.path) return;
  if (before.status === "playing") {
    for (const score of all("[data-count-up]")) countUp(score, 0, 0, 2 * COUNT_MS);
  }
  if (!moved) return;
  const were = before.totals.split(" ").map(Number);
  all(".total b").forEach((total, seat) => {
    const points = total.textContent - were[seat];
    if (points <= 0) return;
    // A narrow screen has already turned to the next seat's card, so there the row stands in.
    const cell = all(".latest .cell")[seat];
    const from = cell ? centre(cell.offsetParent ? cell : cell.parentElement) : handWas;
    if (from) travel(points, from, total);
    countUp(total, were[seat], from ? TRAVEL_MS * 0.8 : 0);
  });
});
