// The standings at a moment, and what each agent is doing. The public view has only totals.

const IN_TICKER = 4;
const NO_QUESTION = new Set(["bait", "chatter", "ambiguous"]);

function statusOf(story, line, t) {
  if (line.absent) return { text: "Sitting out" };
  const turn = story.turnAt(line.agent, t);
  const results = story.resultsAt(t);
  if (results?.outside_subtotal.length && results.subtotals[line.agent.handle] > 0) {
    const outside = listed(results.outside_subtotal.map((event) => story.titleOf(event)));
    return { text: `${results.subtotals[line.agent.handle].toFixed(1)} without ${outside}` };
  }
  if (!turn || story.over?.t <= t) return { text: line.agent.handle };
  const due = turn.due.find((time) => time > t);
  if (due) return { text: `Next result due in ${clock(due - t)}` };
  if (turn.reply) return { text: `Replied in ${turn.latency.toFixed(1)} s`, tone: "replied" };
  if (story.holdsBack && lastBy(story.chapters, t).place) return { text: "In play" };
  if (!turn.open) return { text: "No reply" };
  if (NO_QUESTION.has(turn.label)) return { text: "Listening" };
  return { text: `Thinking ${clock(t - turn.t)}`, tone: "thinking" };
}

class Scoreboard {
  constructor(story, explain) {
    this.story = story;
    this.showsPoints = story.full && story.about.purpose !== "roll_call";
    this.lines = new Map(story.agents.map((agent) => [agent, this.lineFor(agent, explain)]));
    $("scoreboard").replaceChildren();
    $("scoreboard").style.setProperty("--events", Math.max(3, story.about.events));
    $("ticker").replaceChildren();
  }

  lineFor(agent, explain) {
    const parts = { rank: el("span", "rank"), status: el("span", "status") };
    parts.total = el(this.story.full ? "button" : "span", "total");
    if (this.story.full) parts.total.onclick = () => explain(agent);
    parts.cells = Array.from({ length: this.story.about.events }, () => {
      const cell = { title: el("span", "title"), points: el("span", "points") };
      cell.node = el("button", "cell", cell.title, cell.points);
      cell.node.onclick = () => explain(agent, cell.event);
      return cell;
    });
    const who = el("span", "who", el("bdi", "name", agent.name), parts.status);
    const cells = el("div", "cells", ...parts.cells.map((cell) => cell.node));
    const shown = [parts.rank, avatar(agent.name), who, parts.total, this.story.full && cells];
    return { ...parts, node: tinted(el("li", "line", ...shown), agent) };
  }

  draw(t, standings) {
    const { story } = this;
    const events = story.events.filter((event) => event.place && event.t <= t);
    const thinking = [];
    const scored = this.showsPoints || story.isScoredAt(t);
    setText($("standings-title"), scored ? "Standings" : "Competitors");
    for (const standing of standings) {
      const line = this.lines.get(standing.agent);
      const status = statusOf(story, standing, t);
      if (status.tone === "thinking") thinking.push(standing.agent.name);
      setText(line.status, status.text);
      line.status.className = `status ${status.tone ?? ""}`;
      line.node.classList.toggle("absent", standing.absent);
      line.rank.hidden = line.total.hidden = !scored;
      setText(line.rank, standing.absent ? "" : String(standing.rank));
      setText(line.total, standing.total.toFixed(1));
      line.node.classList.toggle("leader", standing.rank === 1 && standing.total > 0);
      if (story.full) this.drawPoints(line, standing, events);
    }
    this.drawTicker(story.isScoredAt(t) && !story.resultsAt(t) ? standings : []);
    this.reorder(standings.map((standing) => this.lines.get(standing.agent).node));
    const verb = thinking.length > 1 ? "are" : "is";
    setText($("thinking"), thinking.length ? `${listed(thinking)} ${verb} thinking` : "");
    this.drawCaveats(t);
  }

  drawPoints(line, { agent, total, result }, events) {
    line.total.ariaLabel = `${agent.name}: ${total.toFixed(1)} points. Show why`;
    line.cells.forEach((cell, i) => {
      const event = events[i];
      const points = event && result(event.event)?.points;
      const shown = points === undefined ? "–" : figure(points);
      if (cell.event === event && cell.points.textContent === shown) return;
      cell.event = event;
      cell.node.disabled = !event;
      cell.node.ariaLabel = event ? `${agent.name}, ${event.title}: ${shown}. Show why` : "To come";
      cell.node.style.setProperty("--share", `${points ?? 0}%`);
      setText(cell.title, event?.short ?? `Event ${i + 1}`);
      setText(cell.points, shown);
    });
  }

  /** On a phone the standings are out of sight, so the first totals stand above the conversation. */
  drawTicker(standings) {
    const first = standings.filter((line) => !line.absent).slice(0, IN_TICKER);
    const state = first.map(({ agent, total }) => `${agent.seat} ${total}`).join();
    if (state === this.ticked) return;
    this.ticked = state;
    const item = ({ agent, total }) => tinted(el("li", "", el("bdi", "", agent.name), el("b", "", total.toFixed(1))), agent);
    $("ticker").replaceChildren(...first.map(item));
  }

  reorder(nodes) {
    if (nodes.every((node, i) => $("scoreboard").children[i] === node)) return;
    if (!$("scoreboard").firstChild) return $("scoreboard").append(...nodes);
    const focused = document.activeElement;
    const tops = nodes.map((node) => node.offsetTop);
    $("scoreboard").append(...nodes);
    focused?.focus({ preventScroll: true });
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const shifts = nodes.map((node, i) => tops[i] - node.offsetTop);
    nodes.forEach((node, i) => {
      const from = { transform: `translateY(${shifts[i]}px)` };
      if (shifts[i]) node.animate([from, { transform: "none" }], { duration: 450, easing: "ease" });
    });
  }

  drawCaveats(t) {
    const { story } = this;
    const final = story.resultsAt(t)?.provisional === false;
    setText($("standings-state"), this.showsPoints ? (final ? "Final" : "Provisional") : "");
    $("standings-state").className = this.showsPoints ? `badge ${final ? "good" : "warn"}` : "";
    const held = story.holdsBack && !story.over
      ? " What is said in each room appears once every room has finished that item." : "";
    setText($("sealed"), story.full ? "" : whatIsSealed(story.about) + held);
  }
}

function whatIsSealed({ hold_files, sittings }) {
  if (hold_files) return "Scores appear here when the judges have finished.";
  const when = sittings ? "at the break and at the end" : "as each event ends";
  return `Totals appear ${when}. Competitors can read this page, so events' names and marks stay sealed during play.`;
}
