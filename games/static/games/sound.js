// Sounds and vibration, behind one mute. Each sound is a few notes or clicks from Web Audio.

import { board, byId, on, store, stored } from "./table.js";

const LAST_SECONDS = 5;
const mute = byId("mute");

let isMuted = Boolean(stored("localStorage", "muted"));
let audio = null;
let isAwake = false; // browsers allow sound only after a tap or a key
let noise = null;

// Slow enough to delay a tap, so it is done ahead of the first.
function prepare() {
  if (isMuted || audio || !window.AudioContext) return;
  audio = new AudioContext();
  noise = audio.createBuffer(1, audio.sampleRate / 20, audio.sampleRate);
  const samples = noise.getChannelData(0);
  samples.forEach((_, index) => (samples[index] = 2 * Math.random() - 1));
}

function wake() {
  prepare();
  isAwake = true;
  if (audio && !isMuted && audio.state !== "running") audio.resume();
}

function ring(source, after, seconds, volume) {
  const at = audio.currentTime + after;
  const level = new GainNode(audio, { gain: 0 });
  level.gain.setValueAtTime(0, at);
  level.gain.linearRampToValueAtTime(volume, at + 0.004);
  level.gain.exponentialRampToValueAtTime(0.001, at + seconds);
  source.output.connect(level).connect(audio.destination);
  source.node.start(at);
  source.node.stop(at + seconds);
}

function note(frequency, after = 0, seconds = 0.16, volume = 0.14) {
  const node = new OscillatorNode(audio, { type: "triangle", frequency });
  ring({ node, output: node }, after, seconds, volume);
}

// A die on the table: a burst of noise, at a pitch that is never quite the same.
function clack(after = 0, volume = 0.5) {
  const node = new AudioBufferSourceNode(audio, { buffer: noise });
  const frequency = 1300 + 1400 * Math.random();
  const body = new BiquadFilterNode(audio, { type: "bandpass", frequency, Q: 3 });
  ring({ node, output: node.connect(body) }, after, 0.05, volume);
}

const tune = (frequencies, apart, seconds) =>
  frequencies.forEach((each, n) => note(each, n * apart, seconds));

// Each is a sound, and the pattern of its vibration in milliseconds.
const CUES = {
  roll: [() => [0, 0.04, 0.09, 0.13, 0.18].forEach((after) => clack(after, 0.3)), 12],
  land: [() => clack(0, 0.8), 0],
  hold: [() => note(660, 0, 0.07), 8],
  release: [() => note(440, 0, 0.07), 8],
  commit: [() => tune([587, 880], 0.07), 18],
  zero: [() => note(196, 0, 0.22), 18],
  pattern: [() => tune([784, 988], 0.08, 0.22), [14, 50, 14]],
  yacht: [() => tune([523, 659, 784, 1047, 1319], 0.085, 0.45), [40, 50, 40, 50, 140]],
  second: [() => note(988, 0, 0.06), 10],
  end: [() => tune([392, 523, 659, 784], 0.11, 0.35), [30, 60, 60]],
};

function cue(name) {
  if (isMuted || !isAwake || document.hidden) return;
  const [sound, pattern] = CUES[name];
  if (audio) requestAnimationFrame(() => setTimeout(sound)); // after the frame that it goes with
  if (pattern) navigator.vibrate?.(pattern);
}

function showMute() {
  mute.setAttribute("aria-pressed", isMuted);
}

mute.addEventListener("click", () => {
  isMuted = !isMuted;
  store("localStorage", "muted", isMuted);
  showMute();
  wake();
  cue("hold");
});
document.addEventListener(
  "click",
  ({ target }) => target !== mute && navigator.userActivation?.isActive !== false && wake(),
  { capture: true },
);

on("dice:thrown", () => cue("roll"));
on("dice:landed", ({ isLast }) => {
  cue("land");
  if (isLast && board().dataset.made) cue(board().dataset.made === "yacht" ? "yacht" : "pattern");
});
on("holds:changed", (die) => cue(die.checked ? "hold" : "release"));
on("clock:second", (left) => left > 0 && left <= LAST_SECONDS && cue("second"));
on("board:swapped", ({ request, before, moved }) => {
  const { status, totals } = board().dataset;
  const committed = moved && ["score", "bank"].includes(request.kind);
  if (status === "finished" && before.status === "playing") cue("end");
  else if (committed) cue(totals === before.totals ? "zero" : "commit");
});
showMute();
setTimeout(prepare, 300);
