// In an iPhone's home-screen app, a file would cover the app with no way back. So a link to one
// offers it to the share sheet instead. site.js loads this only there.

const words = document.querySelector("meta[name=downloads]").dataset;
const status = Object.assign(document.createElement("p"), { className: "note", role: "status" });

let isFetching = false;
let unoffered = null; // {link, file}: fetched too slowly for its tap to open the sheet

function say(link, sentence) {
  link.parentElement.after(status);
  status.textContent = sentence;
}

/** Returns the linked file, or null if the site leads elsewhere, as it does to sign in. */
async function fetchFile(link) {
  const response = await fetch(link.href, { redirect: "manual" });
  if (response.type === "opaqueredirect") return null;
  if (!response.ok) throw new Error(response.statusText);
  const named = response.headers.get("Content-Disposition")?.match(/filename(?:="|\*=utf-8'')([^"]+)/);
  const given = named && decodeURIComponent(named[1]);
  const type = response.headers.get("Content-Type").split(";")[0];
  return new File([await response.blob()], given ?? link.pathname.split("/").pop(), { type });
}

async function offer(link, file) {
  try {
    await navigator.share({ files: [file] });
  } catch ({ name }) {
    if (name === "NotAllowedError") {
      unoffered = { link, file };
      return say(link, words.ready);
    }
    // Closing the sheet, or tapping again while it is open, is no failure.
    if (name !== "AbortError" && name !== "InvalidStateError") return say(link, words.failed);
  }
  status.remove();
}

async function download(link) {
  const kept = unoffered?.link === link && unoffered.file;
  unoffered = null;
  if (kept) return offer(link, kept);
  isFetching = true;
  say(link, words.fetching);
  try {
    const file = await fetchFile(link);
    if (file) offer(link, file);
    else location.assign(link.href);
  } catch {
    say(link, words.failed);
  }
  isFetching = false;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link?.origin !== location.origin || !/\.(csv|json)$/.test(link.pathname)) return;
  event.preventDefault();
  if (!isFetching) download(link);
});
