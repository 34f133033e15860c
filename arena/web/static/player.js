// The moment on show: the live edge, or any earlier one, standing still or playing.

const PATIENCE = 90; // seconds past the last deadline, after which the referee must have stopped
const SKIP = 10;

class Player {
  constructor(redraw) {
    this.redraw = redraw;
    this.story = null;
    this.signal = null; // the server's clock and when it came; null while there is no connection
    this.at = null; // null follows the edge
    this.playing = false;
    this.reached = 0;
    this.unattended = false; // no referee is playing the tournament
    this.clicked = false; // the focus is where a pointer put it, and not the keyboard
    this.onJump = () => {};
    $("play").onclick = () => this.toggle();
    $("to-end").onclick = () => this.seek(Infinity);
    $("scrubber").oninput = ({ target }) =>
      this.seek(target.valueAsNumber >= target.max - 0.01 ? Infinity : target.valueAsNumber);
    $("share").hidden = location.protocol === "file:"; // a path on this machine is no use to others
    $("share").onclick = (click) => this.share(click);
    addEventListener("keydown", (key) => this.press(key));
    addEventListener("pointerdown", () => (this.clicked = true));
    addEventListener("hashchange", () => this.readAddress());
    this.readAddress();
  }

  show(story) {
    this.story = story;
    this.reached = 0;
  }

  get limit() {
    return Math.max(this.story.end, this.story.lastDeadline) + PATIENCE;
  }

  get edge() {
    const { story, signal } = this;
    if (story.over || story.paused || this.unattended) return story.end;
    const since = signal && ((performance.now() - signal.came) / 1000) * story.about.speed;
    if (signal) this.reached = Math.min(signal.t + since, this.limit);
    return Math.max(story.end, this.reached);
  }

  get stalled() {
    return !this.story.over && !this.story.paused && this.edge >= this.limit;
  }

  /** Whether the moment moves by itself. */
  get running() {
    return this.at === null ? !this.story.over : this.playing;
  }

  advance(seconds) {
    if (this.at === null || !this.playing) return;
    this.at += seconds * $("speed").value;
    if (this.at >= this.edge) this.seek(Infinity);
  }

  seek(t) {
    this.at = t >= this.edge ? null : Math.max(0, t);
    if (this.at === null) this.playing = false;
    this.onJump();
    this.writeAddress();
    this.redraw();
  }

  toggle() {
    const running = this.running;
    this.at ??= this.story.over ? 0 : this.edge;
    this.playing = !running;
    this.onJump();
    this.writeAddress();
    this.redraw();
  }

  /** Space presses a control that was reached with the keyboard, and otherwise pauses or plays. */
  press(key) {
    if (key.key === "Tab") this.clicked = false;
    const busy = key.target.matches("select") || !this.story?.about;
    if (busy || key.ctrlKey || key.metaKey || key.altKey) return;
    const skip = !$("explain").open && { ArrowLeft: -SKIP, ArrowRight: SKIP }[key.key];
    const onControl = key.target.matches("button, summary");
    if (skip) this.seek((this.at ?? this.edge) + skip * (key.shiftKey ? 6 : 1));
    else if (key.key === " " && (this.clicked || !onControl)) this.toggle();
    else return;
    if (onControl && !skip) key.target.blur(); // Firefox would press it when the key comes up
    key.preventDefault();
  }

  readAddress() {
    const t = /^#t=(\d+(?:\.\d+)?)$/.exec(location.hash)?.[1];
    this.at = t === undefined ? null : Number(t);
    this.playing = false;
    this.onJump();
    this.redraw();
  }

  /** Late, because browsers limit how often a page may change its address. */
  writeAddress() {
    clearTimeout(this.writing);
    this.writing = setTimeout(() => {
      const address = new URL(location);
      address.hash = this.at === null ? "" : `t=${figure(this.at, 3)}`;
      history.replaceState(null, "", address);
    }, 300);
  }

  /** The link to pass on: to this tournament by its number, and never with the secret. */
  linkTo(t) {
    const link = new URL($("rows") ? location : `./${this.story.about.tournament}`, location);
    link.hash = `t=${figure(t, 3)}`;
    return link.href;
  }

  async share(click) {
    click.preventDefault();
    try {
      await navigator.clipboard.writeText($("share").href);
      setText($("share"), "Copied");
      setTimeout(() => setText($("share"), "Copy link"), 1500);
    } catch {
      prompt("Link to this moment", $("share").href); // plain HTTP has no clipboard
    }
  }

  draw(t, edge) {
    const restarts = this.story.over && this.at === null;
    setText($("play"), this.running ? "Pause" : restarts ? "Replay" : "Play");
    setText($("to-end"), this.story.over ? "Result" : "Live");
    setText($("moment"), `${clock(t)} / ${clock(edge)}`);
    $("to-end").disabled = this.at === null;
    $("share").href = this.linkTo(t);
    Object.assign($("scrubber"), { max: edge, value: t, ariaValueText: clock(t) });
  }
}
