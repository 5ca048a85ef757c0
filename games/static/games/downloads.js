// In an iPhone's home-screen app, a file would cover the app with no way back. So a link or a form
// that leads to one offers it to the share sheet instead. site.js loads this only there.

const words = document.querySelector("meta[name=downloads]").dataset;
const status = Object.assign(document.createElement("p"), { className: "note", role: "status" });

let isFetching = false;
let unoffered = null; // {address, file}: fetched too slowly for its tap to open the sheet

function say(control, sentence) {
  control.parentElement.after(status);
  status.textContent = sentence;
}

/** Returns the file, or null if the site leads elsewhere, as it does to sign in. */
async function fetchFile(address) {
  const response = await fetch(address, { redirect: "manual" });
  if (response.type === "opaqueredirect") return null;
  if (!response.ok) throw new Error(response.statusText);
  const named = response.headers.get("Content-Disposition")?.match(/filename(?:="|\*=utf-8'')([^"]+)/);
  const given = named && decodeURIComponent(named[1]);
  const type = response.headers.get("Content-Type").split(";")[0];
  return new File([await response.blob()], given ?? address.pathname.split("/").pop(), { type });
}

async function offer(control, address, file) {
  try {
    await navigator.share({ files: [file] });
  } catch ({ name }) {
    if (name === "NotAllowedError") {
      unoffered = { address, file };
      return say(control, words.ready);
    }
    // Closing the sheet, or tapping again while it is open, is no failure.
    if (name !== "AbortError" && name !== "InvalidStateError") return say(control, words.failed);
  }
  status.remove();
}

async function download(control, address) {
  const kept = unoffered?.address.href === address.href && unoffered.file;
  unoffered = null;
  if (kept) return offer(control, address, kept);
  isFetching = true;
  say(control, words.fetching);
  try {
    const file = await fetchFile(address);
    if (file) offer(control, address, file);
    else location.assign(address);
  } catch {
    say(control, words.failed);
  }
  isFetching = false;
}

function divert(event, control, address) {
  if (address.origin !== location.origin || !/\.(csv|json|ics)$/.test(address.pathname)) return;
  event.preventDefault();
  if (!isFetching) download(control, address);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link) divert(event, link, new URL(link.href));
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "get") return;
  const address = new URL(form.action);
  address.search = new URLSearchParams(new FormData(form));
  divert(event, submitter ?? form, address);
});
