// Keys, double clicks, and confirming a category without a trip to the server.

const byId = (id) => document.getElementById(id);
const DOUBLE_CLICK_MS = 400;
const tell = (name, detail) => byId("table").dispatchEvent(new CustomEvent(name, { detail }));
let last = { id: "", at: -Infinity };
let next = "";

function setPending(row) {
  const form = byId("confirmation");
  const previous = document.querySelector(".row.pending");
  previous?.classList.remove("pending");
  row?.classList.add("pending");
  byId("tray").classList.toggle("asking", Boolean(row));
  tell("board:carry-on");
  form.hidden = byId("question").hidden = !row;
  form.elements.category.value = row?.value ?? "";
  byId("question").textContent = row?.dataset.question ?? "";
  (row ? byId("confirm") : previous)?.focus({ preventScroll: true });
}

function onClick(event) {
  const control = event.target.closest("#table :is(button, a.button)");
  if (!control) return;
  // On a fast connection, a double click's second half would land on the next board.
  const isRepeat = event.detail > 1 && event.timeStamp - last.at < DOUBLE_CLICK_MS;
  const isEarly = byId("table").querySelector("form.htmx-request") !== null;
  // Bank, then Roll before the reply is in: the second waits for it. A repeat is only dropped.
  if (isEarly && control.id !== last.id && control.matches("#roll, #bank")) next = control.id;
  if (isRepeat || isEarly || control.ariaDisabled === "true") {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  last = { id: control.id, at: event.timeStamp };
  next = "";
  if (control.id === "cancel" || (control.dataset.question && byId("confirmation"))) {
    event.preventDefault();
    setPending(control.id === "cancel" ? null : control);
  }
}

function press(control) {
  if (control && control.offsetParent !== null) control.click();
}

function onKey(event) {
  const { target } = event;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not([type=checkbox]), textarea")) return;
  if (event.repeat) {
    if (key === "enter" && target.closest("#table")) event.preventDefault();
  } else if (key === "enter" && target.name === "hold") {
    event.preventDefault();
    target.click();
  } else if (key === " " && target.matches("a.button")) {
    event.preventDefault();
    target.click();
  } else if (/^[1-5]$/.test(key)) {
    const die = byId(`die-${key - 1}`);
    press(die);
    if (die && !die.disabled && die !== target) {
      tell("board:announce", `${die.ariaLabel}: ${die.checked ? "held" : "released"}.`);
    }
  } else if (key === "r") {
    press(byId("roll"));
  } else if (key === "b") {
    press(byId("bank"));
  } else if (key === "escape") {
    press(byId("keep-playing") ?? byId("cancel"));
  }
}

byId("table").addEventListener("board:swapped", () => {
  // After htmx has let go of the request that brought this board.
  if (next && !byId("table").querySelector(".refused")) setTimeout(press, 0, byId(next));
  next = "";
});
document.addEventListener("click", onClick, { capture: true });
document.addEventListener("keydown", onKey);
