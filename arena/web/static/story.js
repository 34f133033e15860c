// The rows so far, kept in order of time so that any moment can be looked up.

/** How many of the things in a list have happened by `t`. */
function countBy(list, t) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle].t <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

const lastBy = (list, t) => list[countBy(list, t) - 1];

function historyIn(map, key) {
  if (!map.has(key)) map.set(key, []);
  return map.get(key);
}

class Story {
  constructor(view) {
    this.full = view === "full";
    this.about = null;
    this.agents = [];
    this.events = [];
    this.chapters = []; // what the timeline is divided into: events, or sittings and their break
    this.posts = [];
    this.byEntry = new Map(); // a post and one of its versions, or a run of code
    this.background = new Map(); // cues that open no window, by room
    this.rooms = new Set();
    this.hasDueTimes = false;
    this.paused = false;
    this.over = null;
    this.results = null;
    this.end = 0;
    this.lastDeadline = 0;
  }

  add(row) {
    this.end = Math.max(this.end, row.t);
    FOLDS[row.kind]?.(this, row, this.agents[row.agent]);
  }

  /** Whether the public view is holding back rooms' words from each other. */
  get holdsBack() {
    const rooms = this.agents.filter((agent) => !agent.absent).map((agent) => agent.room);
    return !this.full && new Set(rooms).size > 1;
  }

  /** Whether any agent has a total by `t`. */
  isScoredAt(t) {
    return this.agents.some((agent) => agent.totals[0]?.t <= t);
  }

  resultsAt(t) {
    return this.results?.t <= t ? this.results : null;
  }

  /** An event's title, for the middle of a sentence. */
  titleOf(name) {
    return this.events.find((event) => event.event === name).title.replace(/^The /, "the ");
  }

  roomName(room) {
    const inside = this.agents.filter((agent) => agent.room === room);
    if (room === 0) return inside.length ? "Main room" : "Stage";
    return inside.length === 1 ? `${inside[0].name}'s room` : `Room ${room + 1}`;
  }

  /** The agent's latest window in the current chapter, and its first reply in that window. */
  turnAt(agent, t) {
    const turn = lastBy(agent.windows, t);
    if (!turn || turn.t < (lastBy(this.chapters, t)?.t ?? 0)) return null;
    let index = countBy(agent.replies, Math.min(t, turn.end));
    let reply = null;
    while (agent.replies[--index]?.n > turn.cue) reply = agent.replies[index];
    const open = t < turn.end && !(this.over?.t <= t);
    return { ...turn, open, reply, latency: reply && Math.max(0, reply.t - turn.t) };
  }

  standingsAt(t) {
    const lines = this.agents.map((agent) => {
      const result = (event) => lastBy(agent.scores.get(event) ?? [], t)?.result;
      const total = lastBy(agent.totals, t)?.total ?? 0;
      const breaks = (this.about.tiebreaks ?? []).map((event) => result(event)?.points ?? 0);
      const absent = agent.absent?.t <= t;
      const merit = [Number(!absent), total, ...breaks.map((points) => Number(points.toFixed(1)))];
      return { agent, result, total, absent, merit };
    });
    const compare = (a, b) => b.merit.map((value, i) => value - a.merit[i]).find(Boolean) ?? 0;
    lines.sort(compare).forEach((line, i) => {
      line.rank = i && !compare(lines[i - 1], line) ? lines[i - 1].rank : i + 1;
    });
    return lines;
  }

  post(row, sort, agent) {
    const post = { n: row.n, t: row.t, room: row.room, sort, agent, versions: [row] };
    // A cue is shown once it has been posted, by when a quick reply can be there already.
    let index = this.posts.length;
    while (this.posts[index - 1]?.n > post.n) index--;
    post.t = Math.min(post.t, this.posts[index]?.t ?? post.t);
    this.posts.splice(index, 0, post);
    this.byEntry.set(row.n, post);
    if (row.room !== undefined) this.rooms.add(row.room);
    return post;
  }
}

const FOLDS = {
  opened(story, row) {
    story.about = row;
    story.agents = row.agents.map((agent, seat) => ({
      ...agent, seat, windows: [], replies: [], totals: [], scores: new Map(), marks: new Map(),
    }));
  },
  attendance(story, row, agent) {
    agent.absent = row.present ? null : row;
  },
  began(story, row) {
    const title = row.title ?? (row.place ? `Event ${row.place}` : "Roll call");
    const short = row.event && row.place ? words(row.event) : title;
    const event = { ...row, title, short, end: Infinity };
    story.events.push(event);
    if (!(story.about.sittings && row.place)) story.chapters.push(event);
  },
  ended(story, row) {
    const event = story.events.findLast((one) => one.place === row.place);
    if (event) event.end = row.t;
  },
  phase(story, row) {
    const last = story.chapters.at(-1);
    if (last) last.end = Math.min(last.end, row.t);
    story.chapters.push({ ...row, place: (last?.place ?? 0) + 1, short: row.title, end: Infinity });
    story.lastDeadline = Math.max(story.lastDeadline, row.t + (row.seconds ?? 0));
  },
  paused(story, row) {
    story.paused = row.paused;
  },
  over(story, row) {
    story.over = row;
    for (const chapter of story.chapters) chapter.end = Math.min(chapter.end, row.t);
  },
  results(story, row) {
    story.results = row;
  },
  cue(story, row) {
    story.post(row, "referee");
    if (row.background) historyIn(story.background, row.room).push(row);
  },
  note(story, row) {
    story.post(row, "note");
  },
  ran(story, row, agent) {
    story.byEntry.set(row.n, { n: row.n, t: row.t, sort: "run", agent, versions: [row] });
  },
  windows(story, { t, cue, label, windows }) {
    for (const [seat, length, due] of windows) {
      const own = story.agents[seat].windows;
      if (own.length) own.at(-1).end = Math.min(own.at(-1).end, t);
      own.push({ t, cue, label, deadline: t + length, end: t + length, due: due.map((after) => t + after) });
      story.hasDueTimes ||= due.length > 0;
      story.lastDeadline = Math.max(story.lastDeadline, t + length);
    }
  },
  closed(story, row, agent) {
    const turn = agent.windows.findLast((one) => one.cue <= row.cue);
    if (turn?.cue === row.cue) turn.end = row.t;
  },
  message(story, row, agent) {
    let post = story.byEntry.get(row.of);
    if (post && post.sort !== "referee") {
      post.versions.push(row);
      story.byEntry.set(row.n, post);
    } else {
      post = story.post(row, agent ? "agent" : "person", agent);
    }
    if (agent && !row.notice && !post.spoke) agent.replies.push((post.spoke = row));
  },
  deletion(story, row) {
    const post = story.byEntry.get(row.of);
    if (post) post.deleted = row;
  },
  reaction(story, row) {
    const post = story.byEntry.get(row.of);
    if (post) (post.reactions ??= []).push(row);
  },
  totals(story, { t, totals }) {
    for (const agent of story.agents) agent.totals.push({ t, total: totals[agent.seat] });
  },
  mark(story, row, agent) {
    historyIn(agent.marks, JSON.stringify([row.event, row.item, row.part])).push(row);
  },
  score(story, row, agent) {
    historyIn(agent.scores, row.event).push(row);
    let total = 0;
    for (const history of agent.scores.values()) total += history.at(-1).result?.points ?? 0;
    agent.totals.push({ t: row.t, total: Number(total.toFixed(1)) });
  },
};
