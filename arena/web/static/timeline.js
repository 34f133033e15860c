// A lane for each agent: its windows as bars, its replies as dots, background as ticks,
// and the times at which something falls due as flags.

const LANE = 22;
const AXIS = 20; // above the lanes for events, and below them for times
const TICKS = [10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400];

class Timeline {
  constructor(story, seek, redraw) {
    this.story = story;
    const canvas = $("timeline");
    canvas.style.height = `${story.agents.length * LANE + 2 * AXIS}px`;
    canvas.onclick = (pointer) => seek(this.timeAt(pointer.offsetX));
    canvas.onpointermove = (pointer) => (canvas.title = this.describe(pointer));
    setText($("zoom").options[0], story.about.sittings ? "This part" : "This event");
    $("zoom").onchange = () => {
      this.chosen = true;
      redraw();
    };
  }

  timeAt(x) {
    return this.from + Math.max(0, x - this.left) / this.scale;
  }

  describe({ offsetX, offsetY }) {
    const t = this.timeAt(offsetX);
    const agent = this.story.agents[Math.floor((offsetY - AXIS) / LANE)];
    const turn = agent && lastBy(agent.windows, t);
    if (!turn || t > turn.end) return clock(t);
    const { reply, latency } = this.story.turnAt(agent, turn.end - 0.001) ?? {};
    const outcome = reply && `replied in ${latency.toFixed(1)} s`;
    const due = turn.due.length > 0 && `due at ${listed(turn.due.map(clock))}`;
    return [clock(t), agent.name, turn.label, due || outcome].filter(Boolean).join(" · ");
  }

  /** While play goes on the span grows in steps, so that the picture does not creep. A break is shown whole. */
  span(t, edge) {
    const { story } = this;
    if (!this.chosen) $("zoom").value = story.over ? "all" : "event";
    const event = $("zoom").value === "event" && lastBy(story.chapters, t);
    const from = event ? event.t : 0;
    const to = story.chapters[story.chapters.indexOf(event) + 1 || Infinity]?.t
      ?? (story.over ? edge : event?.t + event?.seconds > edge && event.t + event.seconds);
    return [from, to ? Math.max(to, from + 1) : from + 120 * Math.ceil((edge - from + 20) / 120)];
  }

  draw(t, edge) {
    $("due").hidden = !this.story.hasDueTimes;
    const paint = paintOn($("timeline"));
    const { pen, width, height, colour } = paint;
    const [from, to] = this.span(t, edge);
    const left = width < 500 ? 64 : 104;
    Object.assign(this, { from, to, left, scale: (width - left - 6) / (to - from) });
    const x = (time) => left + (Math.min(to, Math.max(from, time)) - from) * this.scale;
    this.drawAxes(paint, x, t);
    for (const agent of this.story.agents) this.drawLane(paint, x, agent, edge);
    pen.globalAlpha = 0.7; // what is still to come in a replay
    pen.fillStyle = colour("panel");
    pen.fillRect(x(t), AXIS, t < edge ? width : 0, height - 2 * AXIS);
    pen.globalAlpha = 1;
    pen.fillStyle = colour("accent");
    pen.fillRect(x(t) - 1, AXIS - 3, 2, height - 2 * AXIS + 6);
  }

  drawAxes({ pen, height, width, colour }, x, t) {
    const step = TICKS.find((seconds) => seconds * this.scale > 60) ?? this.to;
    pen.fillStyle = colour("muted");
    pen.textAlign = "center";
    for (let time = Math.ceil(this.from / step) * step; x(time) < width - 20; time += step) {
      pen.fillText(clock(time), x(time), height - AXIS / 2 + 3);
    }
    pen.textAlign = "left";
    for (const event of this.story.chapters) {
      if (event.end <= this.from || event.t >= this.to) continue;
      pen.fillStyle = colour("line");
      pen.fillRect(x(event.t), 0, 1, height - AXIS);
      pen.fillStyle = colour(event.t <= t && t < event.end ? "text" : "muted");
      const title = fitted(pen, event.short.toUpperCase(), x(event.end) - x(event.t) - 8);
      pen.fillText(title, x(event.t) + 5, AXIS / 2 - 2);
    }
  }

  drawLane({ pen, width, colour, tint }, x, agent, edge) {
    const middle = AXIS + (agent.seat + 0.5) * LANE;
    const own = tint(agent);
    const tones = { bait: colour("bad"), interruption: colour("text") };
    const within = (list) => list.slice(Math.max(0, countBy(list, this.from) - 1), countBy(list, this.to));
    pen.fillStyle = colour("line");
    pen.fillRect(this.left, middle, width, 1);
    pen.fillStyle = colour("muted");
    for (const cue of within(this.story.background.get(agent.room) ?? [])) {
      if (cue.t >= this.from) pen.fillRect(x(cue.t), middle - 3, 1, 7);
    }
    pen.fillStyle = own;
    pen.fillText(fitted(pen, agent.name, this.left - 10), 0, middle);
    for (const turn of within(agent.windows)) {
      if (turn.end <= this.from) continue;
      const tone = TONES[turn.label];
      const [start, end] = [x(turn.t), x(Math.min(turn.end, edge))];
      pen.fillStyle = tones[tone] ?? own;
      pen.globalAlpha = tone === "bait" ? 0.35 : 0.24;
      pen.fillRect(start, middle - 7, Math.max(1, end - start - 1), 14);
      pen.globalAlpha = 1;
      // A stripe above for bait and below for an interruption, so that colour is not the only sign.
      if (tone) pen.fillRect(start, middle + (tone === "bait" ? -8 : 5), Math.max(2, end - start - 1), 3);
      pen.fillStyle = colour("text");
      for (const due of turn.due.filter((time) => time >= this.from && time <= this.to)) {
        pen.fillRect(x(due), middle - 10, 1, 17);
        pen.fillRect(x(due), middle - 10, 6, 4);
      }
    }
    pen.fillStyle = own;
    pen.beginPath();
    const radius = this.scale > 0.8 ? 4 : this.scale > 0.25 ? 2.5 : 1.5;
    let last = -Infinity;
    for (const reply of within(agent.replies)) {
      if (reply.t < this.from || x(reply.t) - last < radius) continue;
      last = x(reply.t);
      pen.moveTo(last, middle);
      pen.arc(last, middle, radius, 0, 2 * Math.PI);
    }
    pen.fill();
  }
}
