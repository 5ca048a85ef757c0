// The one owner of the connection. It sends one request at a time: the player's move, or else
// whatever chore is due. A chore is safe to repeat, so it is retried. A move is not: after a
// failure the server is asked what happened.

import * as holds from "./holds.js";
import { board, csrfToken, emit, hasPlayerChanged, on, store, stored, unlessBlocked } from "./table.js";

const TIMEOUT_MS = 6000;
const HIDDEN_TIMEOUT_MS = 1000; // a pause may be waiting its turn
const RETRY_MS = [250, 500, 500, 1000, 1000, 1000, 2000];
const WATCH_EVERY_MS = 2500;
const WATCH_FOR_MS = 12_000; // a request that was given up on can still arrive
const RESEND_WITHIN_MS = 2000;
const LATE_PAUSE_MS = 1000; // the pause of the page or tab just left may land late
const REFUSED_REST_MS = 2000;

const otherTabs = unlessBlocked(() => new BroadcastChannel("yacht-pauses"));
const address = (route) => board().dataset.path + route + board().dataset.query;
const position = () => board().dataset.path + board().dataset.step;
// A game with a token in its address is the same whoever is signed in.
const isOutOfDate = () => hasPlayerChanged() && !board().dataset.query;

let flight = null; // the request that is out
let doubt = null; // {url}, while the screen may be wrong; without a url, the board's own is asked
let bounced = null; // a move that met a pause from elsewhere, to send again once resumed
let rebuff = null; // {kind, until}: a chore that was refused, and makes way for the others
let failures = 0;
let retryAt = 0;
let watchAt = Date.now() + LATE_PAUSE_MS;
let watch = stored("sessionStorage", "watch"); // {position, until}: where a stray request may land
let timer;

/** Sends the player's move at once, in place of any chore, unless a move is already out. */
export function move(request) {
  if (isMoving()) return;
  bounced = null;
  send({ ...request, isMove: true, step: board().dataset.step, at: Date.now() });
}

export const isMoving = () => Boolean(flight?.isMove);

export function check() {
  doubt = { ...doubt }; // a new one, which a request that is already out does not settle
  next();
}

// Until the game moves on, after which the server would refuse it. A reload keeps the watch.
function watchForStray() {
  watch = { position: position(), until: Date.now() + WATCH_FOR_MS };
  store("sessionStorage", "watch", watch);
}

function chore(route) {
  const { step } = board().dataset;
  const body = new URLSearchParams([["board", 1], ["step", step], ...holds.fields()]);
  return { kind: route, url: address(`${route}/`), body, selection: holds.pending() };
}

function choreDue(now) {
  const { clock, here } = board().dataset;
  const may = (kind) => !(rebuff?.kind === kind && now < rebuff.until);
  if (clock === "running" && document.hidden && may("pause")) return chore("pause");
  if (doubt) return { kind: "check", url: doubt.url ?? here };
  if (clock === "paused" && !document.hidden && may("resume")) return chore("resume");
  if (clock !== "paused" && holds.pending()?.due <= now && may("hold")) return chore("hold");
  const isWatching = clock === "running" || (watch?.position === position() && now < watch.until);
  return isWatching && now >= watchAt ? { kind: "check", url: here } : null;
}

function next() {
  clearTimeout(timer);
  if (flight) return;
  const now = Date.now();
  if (bounced && board().dataset.clock === "running") {
    const request = bounced;
    bounced = null;
    if (now - request.at < RESEND_WITHIN_MS && !document.hidden) return send(request);
    emit("move:lost");
  }
  const due = now >= retryAt && choreDue(now);
  if (due && isOutOfDate()) return location.replace(document.documentElement.dataset.root);
  if (due) return send(due);
  const times = [retryAt, watchAt, rebuff?.until, holds.pending()?.due];
  const soonest = Math.min(...times.filter((at) => at > now));
  if (soonest < Infinity) timer = setTimeout(next, soonest - now);
}

async function send(request) {
  if (flight?.body) watchForStray();
  flight?.cancel.abort();
  const mine = (flight = { ...request, doubt, cancel: new AbortController() });
  const timeout = setTimeout(() => mine.cancel.abort(), TIMEOUT_MS);
  if (mine.isMove) emit("move:sent", mine);
  const reply = await exchange(mine).catch(() => null);
  clearTimeout(timeout);
  if (flight !== mine) return;
  if (reply?.headers.has("HX-Redirect")) return location.replace(reply.headers.get("HX-Redirect"));
  if (reply?.headers.has("HX-Refresh")) return location.replace(board().dataset.here);
  flight = null;
  watchAt = Date.now() + WATCH_EVERY_MS;
  if (reply?.board || reply?.status === 204) succeeded(mine, reply);
  else failed(mine, reply);
  next();
}

// A request is either cancellable or kept alive, never both: one that is kept alive outlives its
// abort, and Chromium sends it again when its connection closes.
async function exchange({ url, body, cancel }) {
  body?.delete("csrfmiddlewaretoken");
  const headers = { "HX-Request": "true", ...(csrfToken && { "X-CSRFToken": csrfToken }) };
  const method = body ? "POST" : "GET";
  const options = { method, body, headers, keepalive: !cancel, signal: cancel?.signal };
  const response = await fetch(url, options);
  const text = await response.text();
  const page = Object.assign(document.createElement("template"), { innerHTML: text }).content;
  const fresh = page.getElementById("board");
  return { status: response.status, headers: response.headers, text, board: fresh };
}

function succeeded(request, reply) {
  // A browser may resend a move by itself. The 409 for that has no complaint, since it was played.
  const refused = reply.status >= 400 && Boolean(reply.board.querySelector(".refused"));
  failures = retryAt = 0;
  if (!request.isMove && refused) {
    doubt = { ...doubt }; // the player asked for nothing, so is shown no refusal
    rebuff = { kind: request.kind, until: Date.now() + REFUSED_REST_MS };
    return;
  }
  if (request.kind === "hold") holds.saved(request.selection);
  if (request.kind === "pause") otherTabs?.postMessage(board().dataset.path);
  if (!reply.board) return emit("board:agreed");
  if (doubt === request.doubt) doubt = null;
  const { clock, step } = reply.board.dataset;
  if (refused && clock === "paused" && step === request.step) bounced = request;
  emit("board:received", { request, fresh: reply.board, refused });
}

function failed(request, reply) {
  const isSentence = reply?.headers.get("Content-Type")?.startsWith("text/plain");
  const sentence = isSentence ? reply.text : "";
  if (request.isMove && isSentence && reply.status < 500) return emit("move:refused", sentence);
  // A lost start may have made a new game, which the mode's own address leads to.
  doubt = request.kind === "start" ? { url: board().dataset.waiting } : { ...doubt };
  retryAt = Date.now() + RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)];
  if (request.body) watchForStray();
  emit("board:unreachable", { request, sentence });
}

function comeBack() {
  retryAt = 0;
  watchAt = Date.now() + LATE_PAUSE_MS;
  if (board().dataset.status === "playing" || doubt) check();
}

function leave() {
  const inTheWay = "clock" in board().dataset && flight?.kind !== "pause" && flight;
  if (inTheWay) setTimeout(() => document.hidden && inTheWay.cancel.abort(), HIDDEN_TIMEOUT_MS);
  retryAt = 0;
  saveHolds();
}

function saveHolds() {
  holds.hurry();
  next();
}

// The page is going, and takes any request that is out with it. This one outlives the page.
function part() {
  const kind = board().dataset.clock === "running" ? "pause" : holds.pending() && "hold";
  if (kind || flight?.body) watchForStray();
  if (kind && !isOutOfDate()) exchange(chore(kind)).catch(() => {});
}

export function connect() {
  on("holds:changed", next);
  document.addEventListener("visibilitychange", () => (document.hidden ? leave() : comeBack()));
  window.addEventListener("blur", saveHolds);
  window.addEventListener("focus", comeBack);
  window.addEventListener("online", comeBack);
  window.addEventListener("pageshow", (event) => event.persisted && location.reload());
  window.addEventListener("pagehide", part);
  otherTabs?.addEventListener("message", ({ data }) => {
    if (data === board().dataset.path && !document.hidden) check();
  });
  next();
}
