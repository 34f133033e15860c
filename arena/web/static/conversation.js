// The conversation up to a moment. Only its last page is in the document.

const PAGE = 80;
const LONG_TEXT = 900; // characters; a longer post is folded
const TONES = {
  bait: "bait", trap: "bait", interruption: "interruption", contradiction: "interruption",
};

// As in a chat app, a fence may open or close anywhere on a line. One word after it names the language.
const FENCED = /(`{3,8})(?:[\w+#.-]*[ \t]*\r?\n)?([\s\S]*?)\1/g;

/** Code between fences is set as code. Nothing else in a text has any effect. */
function bodyOf(text) {
  const paragraphs = (part) => part.trim().split(/\n{2,}/).filter(Boolean).map((p) => el("p", "", p));
  const parts = text.split(FENCED); // prose, fence, code, prose and so on
  const shown = (part, i) => (i % 3 === 0 ? paragraphs(part) : i % 3 === 2 ? el("pre", "", dedented(part)) : []);
  return el("div", "verbatim", ...parts.flatMap(shown));
}

/** Code in a list is indented with the list. */
function dedented(code) {
  const lines = code.trimEnd().split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

function foldedBody(text) {
  const body = bodyOf(text);
  if (text.length <= LONG_TEXT && text.split("\n").length <= 16) return [body];
  const more = el("button", "link", "Show all");
  body.classList.add("folded");
  more.onclick = () => setText(more, body.classList.toggle("folded") ? "Show all" : "Show less");
  return [body, more];
}

function fileOf({ name, text }) {
  const content = el("pre", "", text ?? "This file is not text, or is too large to keep.");
  return el("details", "", el("summary", "", name), content);
}

function postNode(story, post, version, t) {
  const names = { referee: "Referee", note: "Note for the organiser", person: version.name };
  const name = post.agent?.name ?? names[post.sort];
  const turn = post.spoke?.t <= t && story.turnAt(post.agent, post.spoke.t);
  const room = story.rooms.size > 1 && post.room !== undefined && story.roomName(post.room);
  const details = [
    post.sort === "run" && "code as it was run",
    turn?.reply && turn.reply === post.spoke && `in ${turn.latency.toFixed(1)} s`,
    room,
    version !== post.versions[0] && "edited",
    post.deleted?.t <= t && "deleted",
  ];
  const head = el(
    "div", "head",
    el("bdi", "who", name),
    post.sort === "person" && el("span", "badge", "not competing"),
    version.label && el("span", `badge ${TONES[version.label] ?? ""}`, words(version.label)),
    el("span", "muted", details.filter(Boolean).join(" · ")),
    el("time", "muted", clock(post.t)),
  );
  const reactions = (post.reactions ?? []).filter((one) => one.t <= t).map((one) => one.emoji);
  const bubble = el(
    "div", "bubble", head,
    ...(post.sort === "run" ? [el("pre", "", version.text)] : foldedBody(version.text)),
    ...(version.files ?? []).map(fileOf),
    reactions.length > 0 && el("div", "verbatim", reactions.join(" ")),
  );
  const className = `post ${post.sort}${version.notice ? " aside" : ""}`;
  return tinted(el("li", className, avatar(name), bubble), post.agent);
}

class Conversation {
  constructor(story, redraw) {
    this.story = story;
    this.nodes = new Map();
    this.length = PAGE;
    this.pinned = true;
    this.first = null; // while the reader has scrolled back, the page starts at this entry
    $("messages").replaceChildren();
    $("room").replaceChildren(new Option("All rooms", ""));
    $("room").onchange = $("newest").onclick = () => {
      this.toNewest();
      redraw();
    };
    $("earlier").onclick = () => {
      this.pinned = false;
      this.first = null;
      this.length = this.nodes.size + PAGE;
      const below = $("scroller").scrollHeight - $("scroller").scrollTop;
      this.draw(this.t);
      $("scroller").scrollTop = $("scroller").scrollHeight - below;
    };
    $("scroller").onscroll = ({ target }) => {
      const atBottom = target.scrollHeight - target.scrollTop - target.clientHeight < 40;
      if (atBottom) this.toNewest();
      else if (target.scrollTop < this.top) this.pinned = false;
      this.top = target.scrollTop;
      $("newest").hidden = this.pinned;
    };
  }

  toNewest() {
    Object.assign(this, { pinned: true, first: null, length: PAGE });
  }

  /** Where a reader who has scrolled back is, so that a page built anew can return there. */
  place() {
    const { top } = $("scroller").getBoundingClientRect();
    const [post, drawn] = [...this.nodes].find(([, { node }]) => node.getBoundingClientRect().bottom > top) ?? [];
    const offset = drawn?.node.getBoundingClientRect().top - top;
    return { room: $("room").value, first: this.pinned ? null : this.first, n: post?.n, offset };
  }

  returnTo({ room, first, n, offset }, t) {
    this.offerRooms();
    $("room").value = this.story.rooms.has(Number(room)) ? room : "";
    if (!first) return;
    Object.assign(this, { pinned: false, first });
    this.draw(t);
    const node = this.nodes.get(this.story.byEntry.get(n))?.node;
    const { top } = $("scroller").getBoundingClientRect();
    if (node) $("scroller").scrollTop += node.getBoundingClientRect().top - top - offset;
  }

  /** `still` says that the replay stands at `t`, so a message of that very moment is pointed out. */
  draw(t, still = false) {
    this.t = t;
    this.offerRooms();
    const nodes = new Map();
    for (const post of this.pageAt(t)) {
      const version = lastBy(post.versions, t) ?? post.versions[0];
      const state = `${version.n} ${post.deleted?.t <= t} ${countBy(post.reactions ?? [], t)}`;
      const drawn = this.nodes.get(post);
      const fresh = () => ({ state, node: postNode(this.story, post, version, t) });
      nodes.set(post, drawn?.state === state ? drawn : fresh());
      nodes.get(post).node.classList.toggle("linked", still && post.sort === "agent" && t - version.t < 0.002);
    }
    for (const [post, drawn] of this.nodes) if (nodes.get(post) !== drawn) drawn.node.remove();
    let next = $("messages").firstChild;
    for (const { node } of nodes.values()) {
      if (node === next) next = next.nextSibling;
      else $("messages").insertBefore(node, next);
    }
    const changed = [...nodes].some(([post, drawn]) => this.nodes.get(post) !== drawn);
    this.nodes = nodes;
    $("newest").hidden = this.pinned;
    if (this.pinned && (changed || this.height !== $("scroller").clientHeight || this.moved)) {
      $("scroller").scrollTop = $("scroller").scrollHeight;
    }
    this.moved = !this.pinned;
    this.height = $("scroller").clientHeight;
  }

  pageAt(t) {
    const { posts } = this.story;
    const room = $("room").value;
    const page = [];
    let index = countBy(posts, t);
    const isKept = (post) => post.n >= (this.first ?? Infinity);
    while (index > 0 && (page.length < this.length || isKept(posts[index - 1]))) {
      const post = posts[--index];
      if (!room || post.room === Number(room)) page.push(post);
    }
    $("earlier").hidden = index === 0;
    this.first = this.pinned ? null : page.at(-1)?.n;
    return page.reverse();
  }

  offerRooms() {
    const { story } = this;
    for (const room of [...story.rooms].slice($("room").length - 1)) {
      $("room").add(new Option(story.roomName(room), room));
    }
    $("room").hidden = story.rooms.size < 2;
  }
}
