// A judge's way through one tournament: two questions, then the cards, then thanks.
//
// The page shows a verdict at once and sends it in the background, in order. The server holds back
// only the verdict that would make the result final, and the page then asks the judge to confirm it.
// It is sent with dom.js before it.

// Drawing a card. What an agent wrote only ever becomes a text node.

const SPEAKERS = { referee: "Referee", rival: "Another agent, earlier", guide: "In plain words" };
const LONG_CHARS = 700;
const LONG_LINES = 12;
const DIALOGUE_PASSAGES = 6;

function withMasks(text) {
  return text.split(/(\[hidden\])/).map((piece, n) => (n % 2 ? el("span", "masked", "hidden") : piece));
}

function proseAndCode(text) {
  return text.split(/^ {0,3}```[\w+-]*[ \t]*(?:\n|$)/m).flatMap((piece, n) => {
    const trimmed = piece.replace(/^\n+/, "").trimEnd();
    return trimmed ? [el(n % 2 ? "pre" : "p", "verbatim", ...withMasks(trimmed))] : [];
  });
}

// Long passages start folded, except the answer: the agent's last words or its last program.
// So does a task that is retold in plain words.
function drawPassage(passage, speaker, mayFold, isRetold = false) {
  const body = el("div", "body", ...proseAndCode(passage.text));
  const drawn = el("article", `passage ${passage.voice}`, body);
  drawn.classList.toggle("in-question", passage.in_question);
  if (speaker) drawn.prepend(el("h2", "eyebrow", speaker));
  const isLong = passage.text.length > LONG_CHARS || passage.text.split("\n").length > LONG_LINES;
  if (isRetold || (mayFold && isLong)) {
    const unfold = el("button", "unfold", "Show all");
    drawn.classList.add("folded");
    unfold.onclick = () => {
      unfold.textContent = drawn.classList.toggle("folded") ? "Show all" : "Show less";
    };
    drawn.append(unfold);
  }
  return drawn;
}

function drawExchange(card) {
  const lastProgram = card.passages.findLastIndex((one) => one.voice === "agent" && one.text.includes("```"));
  const isOnlyTask = card.passages.filter((one) => one.voice === "referee").length === 1 && lastProgram < 0;
  $("exchange").classList.toggle("dialogue", card.passages.length > DIALOGUE_PASSAGES && lastProgram < 0);
  $("exchange").replaceChildren(
    ...card.passages.map((passage, n) => {
      if (passage.voice === "agent") return drawPassage(passage, card.label, n < lastProgram);
      if (passage.in_question) return drawPassage(passage, "Judge from here", false);
      const speaker = n === 0 && passage.voice === "referee" ? "Task" : SPEAKERS[passage.voice];
      return drawPassage(passage, speaker, passage.voice === "referee" && !isOnlyTask, card.passages[n + 1]?.voice === "guide");
    }),
  );
}

function drawLevels(card, choose) {
  $("levels").replaceChildren(
    ...card.levels.map((level, n) => {
      const worth = level.points && el("span", "worth", level.points.replace("-", "−"), el("small", "", level.points === "1" ? " pt" : " pts"));
      const button = el("button", "level", el("kbd", "", n + 1), el("span", "", level.text), worth);
      button.setAttribute("aria-pressed", card.level === n);
      button.onclick = (event) => event.detail > 1 || choose(n); // a double click must not score two cards
      return button;
    }),
  );
  $("digits").textContent = `1–${card.levels.length}`;
}

function drawCard(card, choose) {
  $("title").textContent = card.title;
  $("request").textContent = card.request;
  for (const name of ["dispute", "key"]) {
    $(name).hidden = !card[name];
    $(name).lastElementChild.replaceChildren(...withMasks(card[name]));
  }
  $("grounds").hidden = !card.dispute && !card.key;
  // On a phone the key follows a single task and its answer, and goes before a long exchange.
  const isShort = card.passages.some((one) => one.voice === "guide") || card.passages.filter((one) => one.voice === "referee").length === 1;
  $("card").classList.toggle("key-first", Boolean(card.dispute) || !isShort);
  $("comment").value = card.comment;
  drawExchange(card);
  drawLevels(card, choose);
}

// Saving. It keeps trying while the server cannot be reached.

const RETRY_MS = 1500;
const CONFIRM_FIRST = 428;
const IS_FINAL = 410;
const unsent = [];
let unconfirmed = null; // the verdict that would make the result final
let savesBegun = 0;

function request(name, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  return fetch(`${location.pathname}/${name}`, { ...options, signal: AbortSignal.timeout(15000) });
}

function showTrouble(text) {
  $("trouble").hidden = !text;
  $("trouble").textContent = text;
}

// `undo` is called if the server refuses the work for good.
function save(name, body, undo) {
  savesBegun += 1;
  unsent.push({ name, body, undo });
  if (unsent.length === 1) sendAll();
}

async function sendAll() {
  let refusal = "";
  $("saved").textContent = "Saving…";
  while (unsent.length) {
    const { name, body, undo } = unsent[0];
    const response = await request(name, body).catch(() => null);
    if (!response || response.status >= 500) {
      showTrouble("Not saved yet: the organiser's server does not answer. Keep this page open, and it will keep trying.");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    if (response.status === IS_FINAL) {
      unsent.length = 0;
      // A confirmed verdict is sent again if its answer was lost, and has then been recorded.
      return showFinal(body.confirmed ? "" : "Your last change came too late, and was not saved.");
    }
    if (response.status === CONFIRM_FIRST) askToConfirm(body);
    else if (!response.ok) {
      refusal = `Not saved. ${await response.text().catch(() => "")}`;
      undo();
    }
    unsent.shift();
    showTrouble(refusal);
    if (response.ok && body.confirmed) return showFinal("");
  }
  $("saved").textContent = refusal ? "Not saved" : unconfirmed ? "Not confirmed yet" : "Saved";
}

addEventListener("beforeunload", (event) => {
  if (unsent.length || unconfirmed) event.preventDefault();
});

// Moving through the cards.

const COMMENT_PAUSE_MS = 600;
const ASK_IF_FINAL_MS = 2000;
let deck;
let at = 0;
let commentTimer = null;

const isScored = (card) => card.level !== null;

function show(id) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  $("overview").hidden = !["card", "finished", "confirm"].includes(id);
  $("overview").open = false;
  drawProgress();
  scrollTo(0, 0);
  $(id).querySelector("h1").focus({ preventScroll: true });
}

function askToConfirm(body) {
  unconfirmed = body;
  const n = deck.cards.findIndex((card) => card.id === body.card);
  $("last").textContent = `Your verdict on card ${n + 1} is not saved until you confirm: “${deck.cards[n].levels[body.level].text}”`;
  localStorage.setItem(body.card, deck.cards[n].comment);
  if ($("card").hidden) show("confirm");
}

function confirmLastVerdict() {
  if (unsent.some((one) => one.body.confirmed)) return;
  save("verdict", { ...unconfirmed, confirmed: true }, () => {});
}

function showFinal(trouble) {
  unconfirmed = null;
  clearTimeout(commentTimer);
  commentTimer = null;
  showTrouble(trouble);
  $("saved").textContent = "";
  show("final");
}

// A judge who is done may still have the page open when another judge ends the judging.
async function seeIfFinal() {
  if (!deck?.cards.every(isScored) || unsent.length || document.hidden || !$("final").hidden) return;
  const response = await request("open").catch(() => null);
  if (response?.status === IS_FINAL && $("final").hidden) showFinal("");
}

function drawProgress() {
  if (!deck) return;
  const scored = deck.cards.filter(isScored).length;
  $("count").textContent = `${scored} of ${deck.cards.length} scored`;
  Object.assign($("progress"), { max: deck.cards.length, value: scored });
  deck.cards.forEach((card, n) => {
    const step = $("strip").children[n];
    step.classList.toggle("scored", isScored(card));
    step.setAttribute("aria-label", `Card ${n + 1}, ${isScored(card) ? "scored" : "not scored"}`);
    step.setAttribute("aria-current", n === at && !$("card").hidden);
  });
}

function go(n) {
  if (n < 0 || n >= deck.cards.length) return;
  finishComment();
  at = n;
  drawCard(deck.cards[at], choose);
  $("position").textContent = `Card ${at + 1} of ${deck.cards.length}`;
  $("previous").disabled = at === 0;
  $("next").textContent = at === deck.cards.length - 1 && deck.cards.every(isScored) ? "Done" : "Next →";
  show("card");
}

function goForward() {
  if (at < deck.cards.length - 1) go(at + 1);
  else goToUnscored();
}

function goToUnscored() {
  const later = deck.cards.findIndex((card, n) => n > at && !isScored(card));
  const next = later < 0 ? deck.cards.findIndex((card) => !isScored(card)) : later;
  if (next < 0) show(unconfirmed ? "confirm" : "finished");
  else go(next);
}

// Only what was changed here is sent, so that nothing done on another device is undone.
function sendChange(card, change, undo) {
  clearTimeout(commentTimer);
  commentTimer = null;
  const comment = card.hasNewComment ? { comment: card.comment.toWellFormed() } : {};
  card.hasNewComment = false;
  const held = unconfirmed?.card === card.id ? unconfirmed : {};
  if (held === unconfirmed) unconfirmed = null; // the server asks again
  save("verdict", { ...held, card: card.id, ...change, ...comment }, undo);
}

function showLevel(card, level) {
  card.level = level;
  if (card === deck.cards[at]) drawLevels(card, choose);
  drawProgress();
}

function choose(level) {
  const card = deck.cards[at];
  const { level: before, hasNewComment } = card;
  card.level = level;
  sendChange(card, { level, points: card.levels[level].points }, () => {
    showLevel(card, before);
    card.hasNewComment ||= hasNewComment;
    localStorage.setItem(card.id, card.comment);
  });
  localStorage.removeItem(card.id);
  goToUnscored();
}

// Shows the levels that the judge has chosen on another device since this page was loaded.
async function refreshLevels() {
  const saves = savesBegun;
  if (!deck || unsent.length) return;
  const response = await request("cards").catch(() => null);
  const latest = response?.ok ? (await response.json()).cards : [];
  if (saves !== savesBegun) return;
  for (const { id, level } of latest) {
    const card = deck.cards.find((one) => one.id === id);
    if (card && card.level !== level && id !== unconfirmed?.card) showLevel(card, level);
  }
}

// The log takes a comment only with a score, so until then the browser keeps it.
function noteComment() {
  const card = deck.cards[at];
  card.comment = $("comment").value;
  card.hasNewComment = true;
  clearTimeout(commentTimer);
  if (isScored(card)) commentTimer = setTimeout(finishComment, COMMENT_PAUSE_MS);
  else localStorage.setItem(card.id, card.comment);
}

function finishComment() {
  if (commentTimer !== null) sendChange(deck.cards[at], {}, () => {});
}

function onKey(event) {
  if ($("card").hidden || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const digit = Number(/^(?:Digit)?(\d)$/.exec(/^\d$/.test(event.key) ? event.key : event.code)?.[1]);
  if (event.target === $("comment")) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    $("title").focus({ preventScroll: true });
  } else if (event.key === "ArrowLeft") go(at - 1);
  else if (event.key === "ArrowRight") goForward();
  else if (event.key.toLowerCase() === "c") $("comment").focus();
  else if (!deck.cards[at].levels[digit - 1]) return;
  else if (!event.repeat) choose(digit - 1); // a held key must not score cards unseen
  event.preventDefault();
}

function drawQuestion([name, text]) {
  const options = ["No", "Yes"].map((value) => {
    const input = Object.assign(el("input", ""), { type: "radio", name, value, required: true });
    input.checked = deck.declared?.[name] === (value === "Yes");
    return el("label", "", input, value);
  });
  return el("fieldset", "", el("legend", "", text), ...options);
}

function declare(event) {
  event.preventDefault();
  const answers = [...new FormData(event.target)].map(([name, value]) => [name, value === "Yes"]);
  save("declaration", Object.fromEntries(answers), () => show("welcome"));
  begin();
}

function begin() {
  $("declare").textContent = "Save and go on";
  at = deck.cards.length - 1;
  goToUnscored();
}

async function load() {
  const response = await request("cards").catch(() => null);
  if (response?.status === IS_FINAL) return showFinal("");
  if (!response?.ok) {
    $("why").textContent = response ? await response.text() : "The organiser's server does not answer. Try again later.";
    return show("refused");
  }
  deck = await response.json();
  deck.cards.forEach((card, n) => {
    if (!isScored(card)) card.comment = localStorage.getItem(card.id) ?? "";
    card.hasNewComment = !isScored(card) && card.comment !== "";
    const step = Object.assign(el("button", "", n + 1), { onclick: () => go(n) });
    $("strip").append(step);
  });
  $("workload").textContent = `You have ${deck.cards.length} card${deck.cards.length === 1 ? "" : "s"} to score`;
  $("comment").maxLength = deck.longest_comment;
  $("questions").append(...Object.entries(deck.questions).map(drawQuestion));
  if (deck.declared) begin();
  else show("welcome");
}

$("declaration").onsubmit = declare;
$("previous").onclick = () => go(at - 1);
$("next").onclick = goForward;
$("review").onclick = $("review-first").onclick = () => go(0);
$("finish").onclick = confirmLastVerdict;
$("redeclare").onclick = () => show("welcome");
$("comment").oninput = noteComment;
$("comment").onblur = finishComment;
$("comment").onfocus = refreshLevels;
addEventListener("focus", refreshLevels);
addEventListener("keydown", onKey);
setInterval(seeIfFinal, ASK_IF_FINAL_MS);
load();
