// Shows the start of a page while the pointer or the focus rests on a link to it.

import { fetchView, make } from "./site.js";

const DELAY = 350;
const LONGEST = 320;
let timer = 0;
let resting = null;
let card = null;

function rest(event) {
  const link = event.target.closest?.("a.to-page");
  if (link === resting) return;
  leave();
  if (link && event.pointerType !== "touch") {
    resting = link;
    timer = setTimeout(() => show(link).catch(leave), DELAY);
  }
}

function leave() {
  clearTimeout(timer);
  card?.remove();
  resting = card = null;
}

async function show(link) {
  const url = new URL(link.getAttribute("href"), location.href);
  const view = await fetchView(url);
  if (link !== resting) return;
  const { title, text } = leadOf(view, decodeURIComponent(url.hash.slice(1)));
  const lead = text.length > LONGEST ? `${text.slice(0, LONGEST).trimEnd()}…` : text;
  card = make("div", { className: "preview", role: "tooltip" }, make("b", {}, title));
  card.append(make("p", {}, lead));
  document.body.append(card);
  const place = link.getBoundingClientRect();
  const fitsBelow = place.bottom + card.offsetHeight + 16 < innerHeight;
  const left = Math.min(place.left, document.documentElement.clientWidth - card.offsetWidth - 8);
  card.style.left = `${scrollX + Math.max(8, left)}px`;
  card.style.top = `${scrollY + (fitsBelow ? place.bottom + 8 : place.top - card.offsetHeight - 8)}px`;
}

function leadOf(view, anchor) {
  for (const mark of view.querySelectorAll(".note-mark")) mark.remove();
  const start = anchor && view.getElementById(anchor);
  const follows = (node) =>
    !start || node.contains(start) || start.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
  const paragraphs = [...view.querySelectorAll(".heading .summary, .prose > p, .prose li")];
  const texts = paragraphs.filter(follows).map((node) => node.textContent.trim());
  const heading = start && start.nextElementSibling?.closest("h1, h2, h3, h4, h5, h6");
  const titles = [view.querySelector("h1"), heading].filter(Boolean);
  return {
    title: titles.map((node) => node.textContent).join(" › "),
    text: texts.filter(Boolean).slice(0, start ? 1 : 2).join(" "),
  };
}

document.addEventListener("pointerover", rest);
document.addEventListener("focusin", rest);
document.addEventListener("keydown", (event) => event.key === "Escape" && leave());
addEventListener("pagehide", leave);
