// The stream of rows. After any break it asks for what follows the last frame that it had.

const RETRIES = [250, 500, 1000, 2000, 5000]; // milliseconds
const SILENCE = 25_000; // the server speaks every ten seconds
const HIDDEN = 60_000; // browsers allow six connections to a server, so unseen tabs give theirs up

function connect(on) {
  const number = /\/(\d+)$/.exec(location.pathname)?.[1];
  let source, timer;
  let position = "";
  let failures = 0;
  let seen = performance.now();

  function later(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function open() {
    source?.close();
    source = null;
    if (document.hidden && performance.now() - seen > HIDDEN) return;
    const address = new URL(`./stream${number ? `/${number}` : ""}${location.search}`, location);
    address.searchParams.set("after", position);
    source = new EventSource(address);
    source.onerror = lost;
    later(lost, SILENCE);
    for (const name of ["start", "rows", "clock", "waiting", "fault", "next"]) {
      source.addEventListener(name, (event) => hear(name, event));
    }
  }

  function hear(name, event) {
    position = event.lastEventId || position;
    failures = 0;
    later(lost, SILENCE);
    on[name](JSON.parse(event.data));
    if (name === "fault") {
      source.close();
      later(open, RETRIES.at(-1));
    } else if (name === "next" || (document.hidden && performance.now() - seen > HIDDEN)) {
      open();
    }
  }

  async function lost() {
    source?.close();
    later(open, RETRIES[Math.min(failures++, RETRIES.length - 1)]);
    on.lost();
    const answer = await fetch(location, { method: "HEAD" }).catch(() => null);
    if (answer?.status === 403) on.refused();
  }

  document.addEventListener("visibilitychange", () => {
    seen = performance.now();
    if (!source) open();
  });
  addEventListener("online", open);
  open();
}
