// The judge's way through the deck: two questions, then the cards, then thanks.
"use strict";

const COMMENT_PAUSE_MS = 600;
let desk;
let at = 0;
let commentTimer = null;

const isScored = (card) => card.level !== null;

function show(id) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  $("strip").hidden = id !== "card" && id !== "finished";
  drawProgress();
  scrollTo(0, 0);
}

function drawProgress() {
  if (!desk) return;
  $("count").textContent = `${desk.cards.filter(isScored).length} of ${desk.cards.length} scored`;
  desk.cards.forEach((card, n) => {
    const step = $("strip").children[n];
    step.classList.toggle("scored", isScored(card));
    step.setAttribute("aria-current", n === at && !$("card").hidden);
  });
}

function go(n) {
  if (n < 0 || n >= desk.cards.length) return;
  finishComment();
  at = n;
  drawCard(desk.cards[at], choose);
  $("position").textContent = `Card ${at + 1} of ${desk.cards.length}`;
  $("previous").disabled = at === 0;
  $("next").disabled = at === desk.cards.length - 1;
  show("card");
  $("title").focus({ preventScroll: true });
}

function goToUnscored() {
  const later = desk.cards.findIndex((card, n) => n > at && !isScored(card));
  const next = later < 0 ? desk.cards.findIndex((card) => !isScored(card)) : later;
  if (next < 0) show("finished");
  else go(next);
}

// Only what was changed here is sent, so that nothing done on another device is undone.
function sendChange(card, change, undo) {
  clearTimeout(commentTimer);
  commentTimer = null;
  const comment = card.hasNewComment ? { comment: card.comment.toWellFormed() } : {};
  card.hasNewComment = false;
  save("verdict", { card: card.id, ...change, ...comment }, undo);
}

function showLevel(card, level) {
  card.level = level;
  if (card === desk.cards[at]) drawLevels(card, choose);
  drawProgress();
}

function choose(level) {
  const card = desk.cards[at];
  const before = card.level;
  card.level = level;
  sendChange(card, { level }, () => showLevel(card, before));
  localStorage.removeItem(card.id);
  goToUnscored();
}

// Shows the levels that the judge has chosen on another device since this page was loaded.
async function refreshLevels() {
  const saves = savesBegun;
  if (!desk || unsent.length) return;
  const response = await request("cards").catch(() => null);
  const latest = response?.ok ? (await response.json()).cards : [];
  if (saves !== savesBegun) return;
  for (const { id, level } of latest) {
    const card = desk.cards.find((one) => one.id === id);
    if (card && card.level !== level) showLevel(card, level);
  }
}

// The log takes a comment only with a score, so until then the browser keeps it.
function noteComment() {
  const card = desk.cards[at];
  card.comment = $("comment").value;
  card.hasNewComment = true;
  clearTimeout(commentTimer);
  if (isScored(card)) commentTimer = setTimeout(finishComment, COMMENT_PAUSE_MS);
  else localStorage.setItem(card.id, card.comment);
}

function finishComment() {
  if (commentTimer !== null) sendChange(desk.cards[at], {}, () => {});
}

function onKey(event) {
  if ($("card").hidden || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const digit = Number(/^(?:Digit)?(\d)$/.exec(/^\d$/.test(event.key) ? event.key : event.code)?.[1]);
  if (event.target === $("comment")) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    $("title").focus({ preventScroll: true });
  } else if (event.key === "ArrowLeft") go(at - 1);
  else if (event.key === "ArrowRight") go(at + 1);
  else if (event.key.toLowerCase() === "c") $("comment").focus();
  else if (!desk.cards[at].levels[digit - 1]) return;
  else if (!event.repeat) choose(digit - 1); // a held key must not score cards unseen
  event.preventDefault();
}

function drawQuestion([name, text]) {
  const options = ["No", "Yes"].map((value) => {
    const input = Object.assign(element("input", ""), { type: "radio", name, value, required: true });
    return element("label", "", input, value);
  });
  return element("fieldset", "", element("legend", "", text), ...options);
}

function declare(event) {
  event.preventDefault();
  const answers = [...new FormData(event.target)].map(([name, value]) => [name, value === "Yes"]);
  save("declaration", Object.fromEntries(answers), () => show("welcome"));
  begin();
}

function begin() {
  at = desk.cards.length - 1;
  goToUnscored();
}

async function load() {
  const response = await request("cards").catch(() => null);
  if (!response?.ok) {
    $("why").textContent = response ? await response.text() : "The organiser's server does not answer. Try again later.";
    return show("refused");
  }
  desk = await response.json();
  desk.cards.forEach((card, n) => {
    if (!isScored(card)) card.comment = localStorage.getItem(card.id) ?? "";
    card.hasNewComment = !isScored(card) && card.comment !== "";
    const step = Object.assign(element("button", ""), { title: `Card ${n + 1}`, tabIndex: -1, onclick: () => go(n) });
    $("strip").append(step);
  });
  $("judge").textContent = `Judge ${desk.judge}`;
  $("workload").textContent = `You have ${desk.cards.length} card${desk.cards.length === 1 ? "" : "s"} to score`;
  $("comment").maxLength = desk.longest_comment;
  $("questions").append(...Object.entries(desk.questions).map(drawQuestion));
  if (desk.declared) begin();
  else show("welcome");
}

$("declaration").onsubmit = declare;
$("previous").onclick = () => go(at - 1);
$("next").onclick = () => go(at + 1);
$("review").onclick = () => go(0);
$("comment").oninput = noteComment;
$("comment").onblur = finishComment;
$("comment").onfocus = refreshLevels;
addEventListener("focus", refreshLevels);
addEventListener("keydown", onKey);
load();
