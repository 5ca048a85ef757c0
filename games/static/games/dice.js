// Dice tumble from the tap until the reply, and then land one after another.
// What they show meanwhile is noise: `data-face` is always the server's.

import { all, board, emit, on, prefersStillness, table } from "./table.js";

const FACE_MS = 65;
const PACE = { untimed: { least: 220, apart: 60 }, timed: { least: 140, apart: 30 } };

const tumbling = new Map(); // by place, the face that it is passing through
let thrownAt = 0;
let turning;
let landings = [];

function draw() {
  table.classList.toggle("rolling", tumbling.size > 0);
  all(".slot .die").forEach((die, place) => {
    if (tumbling.has(place)) die.dataset.passing = tumbling.get(place);
    else delete die.dataset.passing;
  });
  if (!tumbling.size) clearInterval(turning);
}

function turn() {
  for (const [place, face] of tumbling) {
    tumbling.set(place, 1 + ((face + Math.floor(Math.random() * 5)) % 6)); // any other face
  }
  draw();
}

function stop() {
  landings.forEach(clearTimeout);
  tumbling.clear();
  draw();
}

function toss(places) {
  stop();
  if (!places.length) return;
  const dice = all(".slot .die");
  for (const place of places) tumbling.set(place, Number(dice[place].dataset.face) || 1);
  thrownAt = performance.now();
  turn();
  if (!prefersStillness()) turning = setInterval(turn, FACE_MS);
  emit("dice:thrown", places.length);
}

function land(place) {
  tumbling.delete(place);
  all(".slot .die")[place].classList.add("landed");
  draw();
  emit("dice:landed", { isLast: !tumbling.size });
}

on("move:sent", ({ rolls }) => {
  const isThrown = (die) => rolls === "all" || (rolls === "unheld" && !die.checked);
  toss(all("[name=hold]").flatMap((die, place) => (isThrown(die) ? [place] : [])));
});

on("board:swapped", ({ moved }) => {
  const rolled = all(".slot").flatMap((slot, place) => (slot.matches(".rolled") ? [place] : []));
  if (!moved || !rolled.length) return stop();
  if (rolled.join() !== [...tumbling.keys()].join()) toss(rolled); // rolled elsewhere, or late
  draw();
  const { least, apart } = "clock" in board().dataset ? PACE.timed : PACE.untimed;
  const wait = Math.max(0, thrownAt + least - performance.now());
  const gap = prefersStillness() ? 0 : apart;
  landings.forEach(clearTimeout);
  landings = rolled.map((place, order) => setTimeout(land, wait + order * gap, place));
});

on("board:unreachable", stop);
on("move:refused", stop);
