// The standings at a moment, and what each agent is doing. The public view has only the latter.

const NO_QUESTION = new Set(["bait", "chatter", "ambiguous"]);

function statusOf(story, line, t) {
  if (line.absent) return { text: "Sitting out" };
  const turn = story.turnAt(line.agent, t);
  const subtotal = story.results?.t <= t ? story.results.subtotals[line.agent.handle] : undefined;
  if (subtotal < line.total) return { text: `${line.agent.handle} · subtotal ${subtotal.toFixed(1)}` };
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
    this.lines = new Map(story.agents.map((agent) => [agent, this.lineFor(agent, explain)]));
    $("scoreboard").replaceChildren();
    $("scoreboard").style.setProperty("--events", Math.max(3, story.about.events));
    setText($("standings-title"), story.full ? "Standings" : "Competitors");
  }

  lineFor(agent, explain) {
    const parts = { rank: el("span", "rank"), status: el("span", "status") };
    parts.total = el("button", "total");
    parts.total.onclick = () => explain(agent);
    parts.cells = Array.from({ length: this.story.about.events }, () => {
      const cell = { title: el("span", "title"), points: el("span", "points") };
      cell.node = el("button", "cell", cell.title, cell.points);
      cell.node.onclick = () => explain(agent, cell.event);
      return cell;
    });
    const who = el("span", "who", el("bdi", "name", agent.name), parts.status);
    const cells = el("div", "cells", ...parts.cells.map((cell) => cell.node));
    const shown = this.story.full
      ? [parts.rank, avatar(agent.name), who, parts.total, cells]
      : [avatar(agent.name), who];
    return { ...parts, node: tinted(el("li", "line", ...shown), agent) };
  }

  draw(t, standings) {
    const { story } = this;
    const events = story.events.filter((event) => event.place && event.t <= t);
    const thinking = [];
    for (const standing of standings) {
      const line = this.lines.get(standing.agent);
      const status = statusOf(story, standing, t);
      if (status.tone === "thinking") thinking.push(standing.agent.name);
      setText(line.status, status.text);
      line.status.className = `status ${status.tone ?? ""}`;
      line.node.classList.toggle("absent", standing.absent);
      if (story.full) this.drawPoints(line, standing, events);
    }
    this.reorder(standings.map((standing) => this.lines.get(standing.agent).node));
    const verb = thinking.length > 1 ? "are" : "is";
    setText($("thinking"), thinking.length ? `${listed(thinking)} ${verb} thinking` : "");
    this.drawCaveats(t);
  }

  drawPoints(line, { agent, rank, total, result, absent }, events) {
    setText(line.rank, absent ? "" : String(rank));
    setText(line.total, total.toFixed(1));
    line.total.ariaLabel = `${agent.name}: ${total.toFixed(1)} points. Show why`;
    line.node.classList.toggle("leader", rank === 1 && total > 0);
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
    const results = story.results?.t <= t ? story.results : null;
    const final = results && !results.provisional;
    setText($("standings-state"), story.full ? (final ? "Final" : "Provisional") : "");
    $("standings-state").className = story.full ? `badge ${final ? "good" : "warn"}` : "";
    const sealed = story.over
      ? "Scores appear here when the results are final."
      : "Competitors can read this page, so events' names and scores stay sealed until the end.";
    const held = story.holdsBack && !story.over
      ? " What is said in each room appears once every room has finished that item." : "";
    setText($("sealed"), story.full ? "" : sealed + held);
    $("record").hidden = !results;
    if (results && results !== this.recorded) {
      $("record-lines").replaceChildren(...recordOf(results).map((line) => el("li", "", line)));
      this.recorded = results;
    }
  }
}

function recordOf({ judging, warnings, changes, unscored, seed, commitment, digest }) {
  const verdicts = Object.values(judging.done).reduce((sum, count) => sum + count, 0);
  const wanted = judging.cards * Object.keys(judging.done).length;
  const agreement = judging.alpha === null ? "" : ` Agreement (Krippendorff's α): ${figure(judging.alpha, 2)}.`;
  return [
    ...changes,
    judging.cards > 0 && `The judges have given ${verdicts} of ${wanted} verdicts.${agreement}`,
    ...judging.widest.map(({ agent, event, item, part, values, out_of }) =>
      `The judges gave ${values.join(", ")} of ${out_of} for ${agent}, ${words(`${event} ${item} (${part})`)}.`),
    ...warnings,
    ...unscored.map((line) => `Unscored: ${line}`),
    `Seed: ${seed}`,
    commitment && `Commitment: ${commitment}`,
    digest && `Digest: ${digest}`,
  ].filter(Boolean);
}
