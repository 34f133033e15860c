// Reloads a page when the state that it names in data-state has changed on the server.
// A reload moves the focus, so it waits while someone is finding their way about the page. It never
// happens to a page with a link that is shown only once, or with a form that has been typed in.

const LOOK_EVERY = 3000;
const QUIET = 5000;
const stateOf = (page) => page.querySelector("[data-state]")?.dataset.state;
let notBefore = document.querySelector("[data-shown-once]") ? Infinity : 0;

document.addEventListener("input", () => { notBefore = Infinity; });
for (const kind of ["keydown", "pointerdown"]) {
  document.addEventListener(kind, () => { notBefore = Math.max(notBefore, Date.now() + QUIET); });
}

async function look() {
  if (Date.now() < notBefore || document.hidden) return;
  const response = await fetch(location.pathname).catch(() => null);
  if (!response?.ok) return;
  const latest = new DOMParser().parseFromString(await response.text(), "text/html");
  if (Date.now() >= notBefore && stateOf(latest) !== stateOf(document)) location.reload();
}

if (stateOf(document) !== undefined) setInterval(look, LOOK_EVERY);
