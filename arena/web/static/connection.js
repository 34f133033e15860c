// The stream of rows. After any break it asks for what follows the last frame that it had.
// It is read with fetch: EventSource hides the status of a refusal and is slow on long frames.

const RETRIES = [250, 500, 1000, 2000, 5000]; // milliseconds, as are the next two
const SILENCE = 25_000; // the server speaks every ten seconds
const HIDDEN = 60_000; // browsers allow six connections to a server, so unseen tabs give theirs up
const FRAME_HEAD = /^(?:id: (.*)\n)?event: (.*)\ndata: /;

const nextEvent = (target, name) =>
  new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

async function* framesOf(response, heard) {
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    heard();
    const frames = (rest + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    rest = frames.pop();
    for (const text of frames) {
      const [head, id, name] = FRAME_HEAD.exec(text);
      yield { id, name, data: JSON.parse(text.slice(head.length)) };
    }
  }
}

async function connect(on) {
  const number = /\/(\d+)$/.exec(location.pathname)?.[1];
  const address = new URL(`./stream${number ? `/${number}` : ""}${location.search}`, location);
  let failures = 0;
  let seen = performance.now();
  const unseen = () => document.hidden && performance.now() - seen > HIDDEN;
  document.addEventListener("visibilitychange", () => (seen = performance.now()));

  /** Whether the stream was left on purpose. */
  async function listen(signal, heard) {
    const response = await fetch(address, { signal });
    if (response.status === 403) on.refused();
    if (!response.ok) return false;
    for await (const { id, name, data } of framesOf(response, heard)) {
      if (id) address.searchParams.set("after", id);
      failures = name === "fault" ? RETRIES.length : 0;
      await on[name](data);
      if (name === "next" || unseen()) return true;
    }
    return false;
  }

  for (;;) {
    const line = new AbortController();
    let watchdog;
    const heard = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => line.abort(), SILENCE);
    };
    heard();
    const left = await listen(line.signal, heard).catch(console.warn);
    line.abort();
    if (!left) {
      on.lost();
      const delay = RETRIES[Math.min(failures++, RETRIES.length - 1)];
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
    if (unseen()) await nextEvent(document, "visibilitychange");
  }
}
