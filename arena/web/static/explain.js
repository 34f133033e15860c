// Why an agent has its points: each mark known at a moment, with its reason and messages.

const SOURCES = {
  machine: "machine", rubric: "automatic rubric", model: "model judge", judges: "judges",
  organiser: "organiser", copy: "copy", unscored: "unscored",
};

/** Where people or a model have decided a mark, their word comes first, as in the terminal. */
function reasonOf({ source, reason, note }) {
  if (source === "machine" || source === "rubric") return reason;
  return `[${SOURCES[source]}] ${note} The machine had said: ${reason}`;
}

function markNode(story, mark, t, seek) {
  const unscored = mark.value === null;
  const tone = unscored ? "" : mark.value >= mark.out_of ? "good" : mark.value > 0 ? "warn" : "bad";
  const value = unscored ? "–" : `${figure(mark.value, 2)} / ${figure(mark.out_of, 2)}`;
  const summary = el(
    "summary", "",
    el("span", `badge value ${tone}`, value),
    el("strong", "", words(`${mark.item} · ${mark.part}`)),
    el("span", "muted", SOURCES[mark.source] + (mark.provisional ? ", provisional" : "")),
    el("span", "reason verbatim", reasonOf(mark)),
  );
  const node = el("details", "mark", summary);
  node.addEventListener("toggle", () => node.append(...evidenceOf(story, mark, t, seek)), { once: true });
  return node;
}

function evidenceOf(story, mark, t, seek) {
  const entries = mark.evidence.filter((n) => story.byEntry.has(n));
  const posts = entries.map((n) => {
    const post = story.byEntry.get(n);
    return postNode(story, post, post.versions.find((version) => version.n === n), t);
  });
  const watch = el("button", "link", "Watch this moment");
  watch.onclick = () => {
    $("explain").close();
    seek(story.byEntry.get(entries[0]).t);
  };
  return [
    mark.key && el("p", "key verbatim", el("span", "eyebrow", "Key "), mark.key),
    posts.length ? el("ol", "posts", ...posts) : el("p", "muted", "No message is behind this mark."),
    posts.length && watch,
  ].filter(Boolean);
}

function eventSection(story, agent, event, t, seek) {
  const score = lastBy(agent.scores.get(event.event) ?? [], t);
  const { points, parts = {}, ...facts } = score?.result ?? {};
  const marks = [...agent.marks.values()]
    .map((history) => lastBy(history, t))
    .filter((mark) => mark?.event === event.event);
  const figures = Object.entries({ ...parts, ...facts }).map(([name, value]) =>
    el("div", "", el("dt", "eyebrow", words(name)), el("dd", "", figure(value))));
  return el(
    "section", "",
    el("h3", "", event.title, points !== undefined && el("span", "", `${figure(points)} / 100`)),
    score?.finding && el("p", "", `${agent.name} ${score.finding}.`),
    figures.length > 0 && el("dl", "", ...figures),
    ...marks.map((mark) => markNode(story, mark, t, seek)),
    !marks.length && el("p", "muted", "Nothing has been marked yet."),
  );
}

/** With no event it explains them all. */
function explain(story, agent, only, t, seek) {
  const events = only ? [only] : story.events.filter((event) => event.place && event.t <= t);
  setText($("explain-kicker"), `${agent.handle} · at ${clock(t)}`);
  setText($("explain-title"), agent.name);
  const sections = events.map((event) => eventSection(story, agent, event, t, seek));
  if (!sections.length) sections.push(el("p", "muted", "No event has begun yet."));
  $("explain-body").replaceChildren(...sections);
  tinted($("explain"), agent).showModal();
  $("explain-body").scrollTop = 0;
}

$("explain-close").onclick = () => $("explain").close();
$("explain").onclick = ({ target }) => {
  if (target === $("explain")) target.close(); // the backdrop
};
