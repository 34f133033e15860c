// The current event or sitting and its countdown, or the winner.

const PHASES = ["First sitting", "Break", "Second sitting"];

function drawAbout({ about }) {
  const kind = about.purpose === "tournament" ? "" : words(about.purpose);
  const facts = [`Tournament ${about.tournament}`, about.pack, kind, about.exhibition && "exhibition"];
  setText($("about"), facts.filter(Boolean).join(" · "));
  document.title = `Tournament ${about.tournament} · The Claw Games`;
  const length = about.sittings ? PHASES.length : about.events;
  $("programme").className = about.sittings ? "sittings" : "";
  $("programme").replaceChildren(...Array.from({ length }, () => el("li")));
}

function headlineAt(story, t, standings) {
  const event = lastBy(story.chapters, t);
  if (!(story.over?.t <= t)) {
    if (!event?.place) return ["Before play", event?.title ?? "About to begin"];
    if (story.about.sittings) return ["Now", event.title];
    const place = `Event ${event.place} of ${story.about.events}`;
    return story.full ? [place, event.title] : ["Now playing", place];
  }
  if (story.over.status !== "finished") return ["No result", "Play stopped before the end"];
  if (story.about.purpose === "roll_call") return ["No points are given", "The roll call is over"];
  const winners = standings.filter((line) => line.rank === 1 && line.total > 0);
  if (!winners.length) return ["Play is over", story.full ? "Nobody has points" : "With the judges"];
  const names = listed(winners.map((line) => line.agent.name));
  const provisional = story.results?.provisional ?? true;
  const verb = winners.length > 1 ? "share first place" : provisional ? "leads" : "wins";
  return [provisional ? "Provisional result" : "Final result", `${names} ${verb}`];
}

function drawBanner(story, t, standings) {
  const [kicker, headline] = headlineAt(story, t, standings);
  setText($("kicker"), kicker);
  setText($("headline"), headline);
  [...$("programme").children].forEach((node, i) => {
    const event = story.chapters.find((one) => one.place === i + 1 && one.t <= t);
    const name = story.full && event ? event.short : String(i + 1);
    setText(node, story.about.sittings ? PHASES[i] : name);
    node.className = event ? (event.end <= t ? "done" : "current") : "";
  });
  const open = story.agents.map((agent) => story.turnAt(agent, t)).filter((turn) => turn?.open);
  const over = story.over?.t <= t;
  const chapter = lastBy(story.chapters, t);
  const pause = !over && t < chapter?.t + chapter?.seconds && { t: chapter.t, deadline: chapter.t + chapter.seconds };
  const turn = pause || open.sort((a, b) => b.deadline - a.deadline)[0];
  const label = over ? "Played in" : pause ? "Break ends in" : turn ? "Time left" : "Elapsed";
  setText($("countdown-label"), label);
  setText($("countdown"), clock(over ? story.over.t : turn ? Math.ceil(turn.deadline - t) : t));
  $("countdown").className = turn ? (turn.deadline - t <= 10 ? "urgent" : "running") : "";
  $("fuse").style.width = turn ? `${(100 * (turn.deadline - t)) / (turn.deadline - turn.t)}%` : "0";
}
