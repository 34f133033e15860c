"use strict";
// Small helpers. Text enters the page only as text nodes, never as markup.

const SERIES = 8;
const $ = (id) => document.getElementById(id);

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function tinted(node, agent) {
  if (agent) node.style.setProperty("--tint", `var(--series-${agent.seat % SERIES})`);
  return node;
}

function avatar(name) {
  const node = el("span", "avatar", [...name.trim()][0] ?? "?");
  node.ariaHidden = "true";
  return node;
}

function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (value) => String(value).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(whole % 60)}`;
}

const figure = (value, digits = 1) => String(Number(value.toFixed(digits)));
const words = (name) => name.replace(/[_/]/g, " ");

function listed(names) {
  if (names.length > 4) return `${names.slice(0, 3).join(", ")} and ${names.length - 3} more`;
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names[0];
}

/** A canvas's context, cleared and scaled to its size on the page, with the theme's colours. */
function paintOn(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const scale = window.devicePixelRatio;
  const pixels = { width: Math.round(width * scale), height: Math.round(height * scale) };
  if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = `600 11px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  return { pen, width, height, colour, tint: (agent) => colour(`series-${agent.seat % SERIES}`) };
}

function fitted(pen, text, width) {
  const letters = [...text].slice(0, 60);
  if (pen.measureText(text).width <= width) return text;
  while (letters.length && pen.measureText(`${letters.join("")}…`).width > width) letters.pop();
  return letters.length > 2 ? `${letters.join("")}…` : "";
}
