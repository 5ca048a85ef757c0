// What the board's scripts share: its elements, and the events by which they talk.

export const byId = (id) => document.getElementById(id);
export const table = byId("table");
export const board = () => byId("board");
export const all = (selector) => [...board().querySelectorAll(selector)];

export function emit(name, detail) {
  table.dispatchEvent(new CustomEvent(name, { detail }));
}

export function on(name, listener) {
  table.addEventListener(name, (event) => listener(event.detail));
}

/** Scrolls to the tray and then to its question, where they are not already on the screen. */
export function revealQuestion() {
  for (const each of all("#tray, .question")) each.scrollIntoView({ block: "nearest" });
}

/** Puts values into one of the server's sentences, where it says `%(name)s`. */
export const fill = (sentence, values) => sentence.replace(/%\((\w+)\)s/g, (_, name) => values[name]);

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// Returns what `use` does, or null if it throws. A browser that blocks cookies may throw at the
// mere mention of cookies, storage or a channel to other tabs, so reach those only through this.
export function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

const csrfCookie = () => unlessBlocked(() => document.cookie)?.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

// The token changes with the player. A page keeps its own, so it cannot act for the next one.
export const csrfToken = csrfCookie();
export const hasPlayerChanged = () => csrfCookie() !== csrfToken;

export const stored = (storage, key) =>
  unlessBlocked(() => JSON.parse(window[storage].getItem(key))) ?? history.state?.[key] ?? null;

// Where storage is blocked, the page's entry in the tab's history still outlasts a reload.
export function store(storage, key, value) {
  try {
    if (value) window[storage].setItem(key, JSON.stringify(value));
    else window[storage].removeItem(key);
  } catch {
    unlessBlocked(() => history.replaceState({ ...history.state, [key]: value }, ""));
  }
}
