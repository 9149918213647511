// Shows a claim's evidence beside the page.

import { UNREACHABLE, fetchView, isServed, make } from "./site.js";

const drawer = document.getElementById("the-drawer");
const body = drawer.querySelector(".drawer-body");
const wholeViews = new Map(); // An exported site has one file for all of a page's claims.
let chosen = null; // The claim's mark.
let opener = null;

// Returns whether the element was a claim's mark or citation.
export function openClaimAt(element) {
  const clicked = element.closest("article :is(button.mark, .note-mark, .to-source)");
  // A claim's words lie around a wikilink, and inside a Markdown link.
  const claim = clicked?.closest("[data-claim]") ?? clicked?.querySelector("[data-claim]");
  const [mark] = claim ? partsOf(claim, "button.mark") : [];
  // A footnote that cites no source is a plain remark, and its link leads down to it.
  if (!mark || (claim !== mark && mark.matches(".uncited"))) return false;
  opener = element.closest("a");
  openClaim(mark);
  return true;
}

export function stepClaim(direction) {
  const marks = [...document.querySelectorAll("article button.mark")];
  const placeOf = (mark) => (foldsAround(mark).at(-1) ?? mark.parentElement).getBoundingClientRect();
  const next = chosen
    ? marks[marks.indexOf(chosen) + direction]
    : marks.find((mark) => placeOf(mark).bottom > 80);
  if (next) openClaim(next);
}

export function closeDrawer() {
  if (drawer.hidden) return;
  keepingPlace(wordsOf(chosen)[0], () => (drawer.hidden = true));
  choose(null);
  opener?.focus({ preventScroll: true });
}

// The article, or the embed, whose page holds a claim. Each numbers its claims from 0.
function holderOf(part) {
  return part.closest("[data-revision]");
}

function partsOf(part, kind) {
  const holder = holderOf(part);
  const found = holder.querySelectorAll(`${kind}[data-claim="${part.dataset.claim}"]`);
  return [...found].filter((each) => holderOf(each) === holder);
}

function wordsOf(mark) {
  return mark ? partsOf(mark, "span") : [];
}

function foldsAround(element) {
  const fold = element.parentElement.closest("details:not([open])");
  return fold ? [fold, ...foldsAround(fold)] : [];
}

function choose(mark) {
  for (const words of wordsOf(chosen)) words.classList.remove("chosen");
  chosen = mark;
  for (const words of wordsOf(chosen)) words.classList.add("chosen");
}

// The drawer narrows the text, which must not slip away under the reader's eyes.
function keepingPlace(element, change) {
  const before = element?.getBoundingClientRect().top;
  change();
  if (element) scrollBy(0, element.getBoundingClientRect().top - before);
}

async function openClaim(mark) {
  choose(mark);
  for (const fold of foldsAround(mark)) fold.open = true;
  const words = wordsOf(mark)[0] ?? mark;
  keepingPlace(words, () => (drawer.hidden = false));
  const waiting = make("p", { className: "quiet" }, "Looking in the sources…");
  const timer = setTimeout(() => chosen === mark && body.replaceChildren(waiting), 150);
  const evidence = await evidenceOf(mark);
  clearTimeout(timer);
  if (chosen !== mark) return;
  body.replaceChildren(evidence);
  body.scrollTop = 0;
  drawer.focus({ preventScroll: true });
  const isSheet = drawer.offsetLeft === 0; // On a phone it covers the lower part of the page.
  const { top, bottom } = words.getBoundingClientRect();
  const limit = isSheet ? drawer.offsetTop : innerHeight;
  if (top < 60 || bottom > limit - 40) scrollBy(0, top - limit / 3);
}

async function evidenceOf(mark) {
  const { evidence, revision } = holderOf(mark).dataset;
  const number = mark.dataset.claim;
  if (!isServed && mark.matches(".uncited")) {
    const sign = make("i", { className: "mark uncited" });
    const meaning = make("span", {}, " no source covers it");
    return make("p", { className: "verdict" }, sign, make("b", {}, "Uncited"), meaning);
  }
  try {
    if (!isServed && !wholeViews.has(evidence)) wholeViews.set(evidence, await fetchView(evidence));
    const view = wholeViews.get(evidence) ?? (await fetchView(`${evidence}?claim=${number}&revision=${revision}`));
    return view.querySelector(`#claim-${number}, .problem`).cloneNode(true);
  } catch {
    return make("p", { className: "notice" }, UNREACHABLE);
  }
}

// Once the page has changed, the same number may be another claim.
document.addEventListener("view-replaced", closeDrawer);
