// Shows the server's clock running down, and pauses it while the tab is hidden.

const table = document.getElementById("table");
const board = () => document.getElementById("board");
const clock = () => document.getElementById("clock");
const isPlaying = () => board().dataset.status === "playing";
const route = (name) => `${board().dataset.path}${name}/${board().dataset.query}`;
const RETRY_MS = 1000;

let zeroAt = 0;
let needsResume = false;
let lastAsked = -Infinity;
let pausing = Promise.resolve();
let warned = false;

function read() {
  zeroAt = performance.now() + clock().dataset.seconds * 1000;
  needsResume = "paused" in clock().dataset;
  if (!isPlaying()) warned = false;
}

function tell(name) {
  const body = new URLSearchParams(new FormData(document.getElementById("dice")));
  return fetch(route(name), { method: "POST", body, keepalive: true, redirect: "manual" }).catch(
    () => null,
  );
}

// Asked again each second, so that neither a busy board nor a lost reply leaves the game stuck.
function ask(request) {
  if (performance.now() - lastAsked < RETRY_MS) return;
  lastAsked = performance.now();
  request();
}

async function resume() {
  await pausing; // or the pause could arrive second
  const form = document.getElementById("dice");
  if (!form || document.hidden) return;
  htmx.ajax("POST", route("resume"), { source: table, values: htmx.values(form) });
}

function tick() {
  if (!isPlaying() || document.hidden) return;
  if (needsResume) return ask(resume);
  const seconds = Math.max(0, (zeroAt - performance.now()) / 1000);
  clock().querySelector("b").textContent = Math.ceil(seconds);
  clock().querySelector("progress").value = seconds;
  clock().classList.toggle("urgent", seconds <= 10);
  if (seconds <= 10 && !warned) {
    table.dispatchEvent(new CustomEvent("board:announce", { detail: "Ten seconds left." }));
  }
  warned = seconds <= 10;
  if (seconds === 0) ask(() => table.dispatchEvent(new Event("board:refresh")));
}

document.addEventListener("visibilitychange", () => {
  if (!isPlaying()) return;
  if (document.hidden) {
    needsResume = true;
    lastAsked = -Infinity;
    pausing = tell("pause");
  }
  tick();
});

table.addEventListener("board:swapped", () => {
  read();
  tick();
});

read();
setInterval(tick, 100);
// After a reload, the old page's pause may land just after this one was rendered.
if (isPlaying() && !needsResume && clock().dataset.seconds > 2) {
  setTimeout(() => isPlaying() && !document.hidden && tell("resume"), 400);
}
