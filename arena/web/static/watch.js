// Joins the parts, and draws them whenever the moment or the story has changed.

const LIVE_FRAME = 200; // milliseconds between drawings while only the clock moves
const REPLAY_FRAME = 33;

let story = null;
let parts = null;
let link = "connecting"; // or "up", "lost", "refused"
let stale = false;
let requested = false;
let drawnAt = 0;
const player = new Player(redraw);

function redraw() {
  stale = true;
  request();
}

function request() {
  if (!requested) requestAnimationFrame(frame);
  requested = true;
}

function frame(now) {
  requested = false;
  if (!parts) return;
  const waited = now - drawnAt;
  if (stale || waited >= (player.playing ? REPLAY_FRAME : LIVE_FRAME)) {
    player.advance(Math.min(waited, 250) / 1000);
    [stale, drawnAt] = [false, now];
    draw();
  }
  if (player.playing || !story.over) request();
}

function draw() {
  const edge = player.edge;
  const t = Math.min(player.at ?? edge, edge);
  const standings = story.standingsAt(t);
  const scored = story.agents.some((agent) => agent.totals.length);
  $("race-panel").hidden = !scored;
  drawState();
  drawBanner(story, t, standings);
  player.draw(t, edge);
  parts.scoreboard.draw(t, standings);
  parts.conversation.draw(t);
  parts.timeline.draw(t, edge);
  if (scored) drawRace(story, t, edge, standings);
}

function drawState() {
  const [text, tone] =
    link === "refused" ? ["Link expired", "warn"]
    : link === "lost" && !story?.over ? ["Reconnecting", "warn"]
    : !parts ? ["", ""]
    : player.at !== null ? ["Replay", ""]
    : story.over ? [story.over.status === "finished" ? "Finished" : "Stopped", ""]
    : story.paused ? ["Paused", "warn"]
    : player.stalled ? ["Waiting for the referee", "warn"]
    : ["Live", "live"];
  setText($("state"), text);
  Object.assign($("state"), { className: tone, hidden: !text });
}

function notice(title, text) {
  parts = null;
  $("watch").hidden = true;
  $("notice").hidden = false;
  setText($("notice-title"), title);
  setText($("notice-text"), text);
  drawState();
}

function build() {
  const seek = (t) => player.seek(t);
  const why = (agent, event) => explain(story, agent, event, player.at ?? player.edge, seek);
  player.show(story);
  parts = {
    scoreboard: new Scoreboard(story, why),
    conversation: new Conversation(story, redraw),
    timeline: new Timeline(story, seek, redraw),
  };
  player.onJump = () => parts?.conversation.toNewest();
  drawAbout(story);
  $("watch").className = story.full ? "full" : "public";
  $("watch").hidden = false;
  $("notice").hidden = true;
}

const on = {
  start({ view }) {
    story = new Story(view);
    parts = null;
  },
  rows(rows) {
    for (const row of rows) story.add(row);
  },
  clock(t) {
    link = "up";
    if (!parts) build();
    player.signal = { t, came: performance.now() };
    redraw();
  },
  waiting(empty) {
    link = "up";
    if (empty) notice("No tournament yet", "Keep this page open. It starts by itself when play begins.");
    else if (!parts) notice("One moment", "Reading the log.");
  },
  next() {
    player.at = null;
  },
  fault(cause) {
    notice("This tournament cannot be shown", cause || "The organiser's secret link says why.");
  },
  lost() {
    if (link !== "refused") link = "lost";
    player.signal = null;
    drawState();
  },
  refused() {
    link = "refused";
  },
};

addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

if ($("rows")) {
  on.start({ view: "full" });
  on.rows(JSON.parse($("rows").textContent));
  story.over ??= { t: story.end, status: "unfinished" };
  on.clock(story.end);
} else {
  connect(on);
}
