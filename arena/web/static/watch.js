// Joins the parts, and draws them whenever the moment or the story has changed.
//
// The connection hands frames to `on`, which adds their rows to the story. The player says which
// moment is on show, and every part draws itself from the story at that moment. So live play and
// replay are the same code, and an exported file needs only the rows.

const LIVE_FRAME = 200; // milliseconds between drawings while only the clock moves
const REPLAY_FRAME = 33;
const OUTAGE = 6000; // milliseconds without a server before the page gives advice
const RESULT_STAYS = 30_000; // milliseconds before a link without a number moves on

let story = null;
let parts = null;
let link = "connecting"; // or "up", "lost", "refused"
let lostAt = null;
let place = null; // where the reader was in the conversation when the stream began again
let moveOn = null; // while a newer tournament is kept waiting: the function that goes to it
let previous = null; // the number and headline of the tournament that the page has left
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
  const scored = story.isScoredAt(story.full ? edge : t);
  $("race-panel").hidden = !scored;
  drawState();
  drawBanner(story, t, standings);
  player.draw(t, edge);
  parts.scoreboard.draw(t, standings);
  parts.result.draw(t, standings);
  parts.conversation.draw(t, player.at !== null && !player.playing);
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
    : player.unattended ? ["Interrupted", "warn"]
    : story.paused ? ["Paused", "warn"]
    : player.stalled ? ["Waiting for the referee", "warn"]
    : ["Live", "live"];
  setText($("state"), text);
  Object.assign($("state"), { className: tone, hidden: !text });
  const [advice, label = "", href] = (parts && adviceNow()) ?? [];
  $("alert").hidden = !advice;
  setText($("alert-text"), advice ?? "");
  setText($("alert-link"), label);
  Object.assign($("alert-link"), { hidden: !label, href: href ?? "" });
}

/** What the spectator should know about the page itself: a text, and perhaps a link's label and address. */
function adviceNow() {
  const number = story.about.tournament;
  const back = `The organiser can bring the page back with “arena watch ${number}”.`;
  if (link === "refused") {
    const text = "This secret link ended when the program was restarted. Ask the organiser for the new one.";
    return [text, "Watch on the public page", `./${number}`];
  }
  if (link === "lost" && performance.now() - lostAt >= OUTAGE) {
    if (story.over) return [`The server does not answer. The replay works until you close or reload this page. ${back}`];
    return [`The server does not answer. If play has ended, the result is in the group's chat. ${back}`];
  }
  if (moveOn) return ["The next tournament has begun.", "Watch it", location.pathname + location.search];
  if (player.unattended && !story.over) {
    return ["The referee is not running, so the clock stands still. Play goes on from here when the organiser resumes it."];
  }
  if (previous && !story.over && !story.isScoredAt(story.end)) {
    return [`Tournament ${previous.number}: ${previous.headline}.`, "See the result", `./${previous.number}${location.search}`];
  }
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
    result: new Result(story, why),
    conversation: new Conversation(story, redraw),
    timeline: new Timeline(story, seek, redraw),
  };
  player.onJump = () => parts?.conversation.toNewest();
  drawAbout(story);
  $("watch").className = story.full ? "full" : "public";
  $("watch").hidden = false;
  $("notice").hidden = true;
  if (place?.tournament === story.about.tournament) {
    draw();
    parts.conversation.returnTo(place, player.at ?? player.edge);
  }
  place = null;
}

const on = {
  start({ view }) {
    if (parts) place = { tournament: story.about.tournament, ...parts.conversation.place() };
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
    player.unattended = false;
    redraw();
  },
  unattended() {
    on.clock(story.end);
    Object.assign(player, { unattended: true, signal: null, reached: 0 });
  },
  waiting(empty) {
    link = "up";
    if (empty) notice("No tournament yet", "Keep this page open. It starts by itself when play begins.");
    else if (!parts) notice("One moment", "Reading the log.");
  },
  /** A result stays in view for a while, and for as long as someone is looking into it. */
  async next() {
    if (parts && story.over) {
      const [, headline] = headlineAt(story, story.end, story.standingsAt(story.end));
      previous = { number: story.about.tournament, headline };
      const unlessInUse = () => player.at === null && !$("explain").open && moveOn();
      const timer = setInterval(unlessInUse, RESULT_STAYS);
      await new Promise((resolve) => {
        moveOn = resolve;
        drawState();
      });
      clearInterval(timer);
      moveOn = null;
    }
    Object.assign(player, { at: null, playing: false });
    player.writeAddress();
  },
  fault(cause) {
    notice("This tournament cannot be shown", cause || "The organiser's secret link says why.");
  },
  lost() {
    if (link !== "refused" && link !== "lost") [link, lostAt] = ["lost", performance.now()];
    player.signal = null;
    drawState();
  },
  refused() {
    link = "refused";
  },
};

$("alert-link").onclick = (click) => {
  if (!moveOn) return;
  click.preventDefault();
  moveOn();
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
