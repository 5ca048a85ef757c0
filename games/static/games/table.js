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

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// A browser that blocks cookies throws at the mere mention of its storage.
export function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

export function store(storage, key, value) {
  try {
    if (value) window[storage].setItem(key, JSON.stringify(value));
    else window[storage].removeItem(key);
  } catch {
    // It then lasts as long as the page.
  }
}
