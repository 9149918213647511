// The Graph view: chooses the pages and their colours, and has a worker lay them out.

import { Picture } from "./graph-picture.js";
import { steer } from "./graph-controls.js";
import { UNREACHABLE, fetchJson, make, pageAddress, urlOf } from "./site.js";

const KIND_COLOURS = ["#4f86c6", "#d9863d", "#3f9e78", "#b565a7", "#c9a227", "#d1605e", "#4aa8b8", "#8572cf"];
const SUPPORTS = ["confirmed", "stated", "quoted", "cited", "doubtful", "uncited"];
const OTHER_COLOUR = "#9a9890";
const MOST_LISTED = 30;

const form = document.querySelector(".graph-side");
const status = form.querySelector("[role=status]");
const canvas = document.querySelector("canvas");
const picture = new Picture(canvas);
let worker = null;

// Lets the browser take input between two steps of work.
const breathe = () => new Promise((resolve) => setTimeout(resolve));
const linkTo = (page) => make("a", { href: urlOf(pageAddress(page.path)) }, page.title);

function readPages(data) {
  const pages = data.pages.map(([path, title, kind, support]) => {
    return { path, title, kind, support, neighbours: new Set() };
  });
  data.pages.forEach((row, number) => {
    for (const target of row.at(-1)) {
      pages[number].neighbours.add(pages[target]);
      pages[target].neighbours.add(pages[number]);
    }
  });
  return pages;
}

function within(steps, centre) {
  const near = new Set([centre]);
  for (let step = 0; step < steps; step++) {
    for (const page of [...near]) page.neighbours.forEach((each) => near.add(each));
  }
  return [...near];
}

function linksAmong(pages) {
  const numbers = new Map(pages.map((page, number) => [page, number]));
  const ends = [];
  pages.forEach((page, number) => {
    for (const other of page.neighbours) {
      if (numbers.get(other) > number) ends.push(number, numbers.get(other));
    }
  });
  return Uint32Array.from(ends);
}

function colour() {
  const by = form.elements.colour.value;
  const groups = [...Map.groupBy(picture.pages, (page) => page[by])];
  groups.sort((a, b) => b[1].length - a[1].length);
  const entries = groups.map(([name, pages], rank) => {
    const bySupport = SUPPORTS.includes(name) ? picture.themeColour(name) : OTHER_COLOUR;
    const paint = by === "support" ? bySupport : (KIND_COLOURS[rank] ?? OTHER_COLOUR);
    for (const page of pages) page.colour = paint;
    const dot = make("i", { className: by === "support" && SUPPORTS.includes(name) ? `mark ${name}` : "mark" });
    dot.style.setProperty("--support", paint);
    return make("li", {}, dot, `${name} `, make("small", {}, pages.length.toLocaleString()));
  });
  form.querySelector(".legend").replaceChildren(...entries.slice(0, KIND_COLOURS.length));
  picture.draw();
}

function show(every, centre) {
  const chosen = centre ? within(Number(form.elements.steps.value), centre) : every;
  const pages = chosen.toSorted((a, b) => b.neighbours.size - a.neighbours.size);
  const links = linksAmong(pages);
  picture.show(pages, links, centre);
  colour();
  const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
  const size = `${count(pages.length, "page")}, ${count(links.length / 2, "link")}`;
  status.textContent = pages.length ? size : "There are no pages yet.";
  const item = (page) => make("li", {}, linkTo(page));
  form.querySelector(".links").replaceChildren(...pages.slice(0, MOST_LISTED).map(item));

  worker?.terminate();
  worker = new Worker(new URL("graph-layout.js", import.meta.url));
  worker.onmessage = ({ data }) => {
    picture.place(data.places);
    canvas.dataset.state = data.isSettled ? "settled" : "moving";
  };
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const aspect = Math.sqrt(canvas.clientWidth / canvas.clientHeight);
  worker.postMessage({ count: pages.length, links, isCalm, aspect });
}

async function start() {
  const data = await fetchJson(urlOf("graph.json"));
  await breathe();
  const pages = readPages(data);
  await breathe();
  const around = new URLSearchParams(location.search).get("around");
  const centre = pages.find((page) => page.path === around);
  if (centre) {
    form.querySelector("h1").replaceChildren(linkTo(centre));
    form.elements.steps.hidden = form.querySelector(".whole").hidden = false;
  }
  form.elements.colour.addEventListener("change", colour);
  form.elements.steps.addEventListener("change", () => show(pages, centre));
  document.addEventListener("theme-switched", colour);
  steer(canvas, picture);
  show(pages, centre);
}

start().catch(() => (status.textContent = UNREACHABLE));
