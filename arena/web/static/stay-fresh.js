// Reloads a page when the state that it names in data-state has changed on the server.
// It leaves alone a page with a link that is shown only once, or with a form that has been touched.

const stateOf = (page) => page.querySelector("[data-state]")?.dataset.state;
let isTouched = document.querySelector("[data-shown-once]") !== null;
document.addEventListener("input", () => { isTouched = true; });

async function look() {
  if (isTouched || document.hidden) return;
  const response = await fetch(location.pathname).catch(() => null);
  if (!response?.ok) return;
  const latest = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!isTouched && stateOf(latest) !== stateOf(document)) location.reload();
}

if (stateOf(document) !== undefined) setInterval(look, 3000);
