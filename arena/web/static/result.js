// What is shown once play is over: the podium, the highlights, the findings and the record.

const PODIUM = 3;

class Result {
  constructor(story, explain) {
    this.story = story;
    this.explain = explain;
  }

  draw(t, standings) {
    const results = this.story.resultsAt(t);
    if (results === this.drawn) return;
    this.drawn = results;
    const placed = results && this.story.over.status === "finished" ? standings.filter((line) => line.total > 0) : [];
    const findings = results ? standings.map(({ agent }) => this.findingsOf(agent)).filter(Boolean) : [];
    const highlights = results?.highlights ?? [];
    $("podium").replaceChildren(...placed.slice(0, PODIUM).map((line) => this.stepFor(line)));
    $("highlights").replaceChildren(...highlights.map((moment) => this.linkTo(moment)));
    $("findings-list").replaceChildren(...findings);
    $("record-lines").replaceChildren(...(results ? recordOf(results) : []).map((line) => el("li", "", line)));
    $("result").hidden = !placed.length;
    $("highlights-title").hidden = !highlights.length;
    $("findings").hidden = !findings.length;
    $("record").hidden = !results;
    $("watch").classList.toggle("decided", placed.length > 0);
  }

  stepFor({ agent, rank, total }) {
    const block = el("span", "block", el("b", "", String(rank)), total.toFixed(1));
    const step = el("button", `step rank-${rank}`, avatar(agent.name), el("bdi", "winner", agent.name), block);
    step.ariaLabel = `Place ${rank}: ${agent.name}, ${total.toFixed(1)} points. Show why`;
    step.onclick = () => this.explain(agent);
    return tinted(el("li", "", step), agent);
  }

  linkTo({ title, text, agent, name, event, t }) {
    const where = event && ` in ${this.story.titleOf(event)}`;
    const link = el(
      "a", "",
      el("span", "", el("strong", "", title), " ", el("span", "by", el("bdi", "", name), where)),
      el("time", "", `▶ ${clock(t)}`),
      el("span", "what verbatim", text),
    );
    link.href = `#t=${t}`;
    link.onclick = () => {
      scrollTo(0, 0);
      // The link is about to be hidden, and would take the keyboard's place on the page with it.
      setTimeout(() => $("scroller").focus({ preventScroll: true }));
    };
    return tinted(el("li", "", link), this.story.agents.find((one) => one.handle === agent));
  }

  findingsOf(agent) {
    const found = [...agent.scores].map(([event, history]) => [event, history.at(-1).finding]);
    const lines = found.filter(([, finding]) => finding).map(([event, finding]) =>
      el("li", "", el("span", "muted", `In ${this.story.titleOf(event)} it `), `${finding}.`));
    const summary = el("summary", "", el("bdi", "", agent.name));
    return lines.length > 0 && tinted(el("details", "", summary, el("ul", "", ...lines)), agent);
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
