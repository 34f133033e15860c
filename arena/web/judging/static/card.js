// Draws one card. What an agent wrote only ever becomes a text node.
"use strict";

const SPEAKERS = { referee: "Referee", rival: "Another agent, earlier" };
const LONG_CHARS = 700;
const LONG_LINES = 12;
const DIALOGUE_PASSAGES = 6;

const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function withMasks(text) {
  return text.split(/(\[hidden\])/).map((piece, n) => (n % 2 ? element("span", "masked", "hidden") : piece));
}

function proseAndCode(text) {
  return text.split(/^ {0,3}```[\w+-]*[ \t]*(?:\n|$)/m).flatMap((piece, n) => {
    const trimmed = piece.replace(/^\n+/, "").trimEnd();
    return trimmed ? [element(n % 2 ? "pre" : "p", "verbatim", ...withMasks(trimmed))] : [];
  });
}

// Long passages start folded, except the answer: the agent's last words or its last program.
function drawPassage(passage, speaker, mayFold) {
  const body = element("div", "body", ...proseAndCode(passage.text));
  const drawn = element("article", `passage ${passage.voice}`, body);
  drawn.classList.toggle("in-question", passage.in_question);
  if (speaker) drawn.prepend(element("h2", "eyebrow", speaker));
  if (mayFold && (passage.text.length > LONG_CHARS || passage.text.split("\n").length > LONG_LINES)) {
    const unfold = element("button", "unfold", "Show all");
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
      return drawPassage(passage, speaker, passage.voice === "referee" && !isOnlyTask);
    }),
  );
}

function drawLevels(card, choose) {
  $("levels").replaceChildren(
    ...card.levels.map((level, n) => {
      const worth = level.points && element("span", "worth", level.points.replace("-", "−"), element("small", "", level.points === "1" ? " pt" : " pts"));
      const button = element("button", "level", element("kbd", "", n + 1), element("span", "", level.text), worth);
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
  $("comment").value = card.comment;
  drawExchange(card);
  drawLevels(card, choose);
}
