// Sends a judge's work in order, and keeps trying while the server cannot be reached.
"use strict";

const RETRY_MS = 1500;
const unsent = [];
let savesBegun = 0;

function request(name, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  return fetch(`${location.pathname}/${name}`, { ...options, signal: AbortSignal.timeout(15000) });
}

function showTrouble(text) {
  $("trouble").hidden = !text;
  $("trouble").textContent = text;
}

// `undo` is called if the server refuses the work for good.
function save(name, body, undo) {
  savesBegun += 1;
  unsent.push({ name, body, undo });
  if (unsent.length === 1) sendAll();
}

async function sendAll() {
  let refusal = "";
  $("saved").textContent = "Saving…";
  while (unsent.length) {
    const { name, body, undo } = unsent[0];
    const response = await request(name, body).catch(() => null);
    if (!response || response.status >= 500) {
      showTrouble("Not saved yet: the organiser's server does not answer. Keep this page open, and it will keep trying.");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    if (!response.ok) {
      refusal = `Not saved. ${await response.text().catch(() => "")}`;
      undo();
    }
    unsent.shift();
    showTrouble(refusal);
  }
  $("saved").textContent = refusal ? "Not saved" : "Saved";
}

addEventListener("beforeunload", (event) => {
  if (unsent.length) event.preventDefault();
});
