// Shows a claim's evidence beside the page.

import { UNREACHABLE, fetchView, isServed, make } from "./site.js";

const drawer = document.getElementById("the-drawer");
const body = drawer.querySelector(".drawer-body");
let chosen = null; // The claim's number.
let opener = null;
let wholeView = null; // An exported site has one file for all of a page's claims.

// Returns whether the element was a claim's mark or citation.
export function openClaimAt(element) {
  const claim = element.closest("article :is(.mark, .note-mark, .to-source)")?.closest("[data-claim]");
  const mark = claim && markOf(claim.dataset.claim);
  // A footnote that cites no source is a plain remark, and its link leads down to it.
  if (!mark || (claim !== mark && mark.matches(".uncited"))) return false;
  opener = element.closest("a");
  openClaim(Number(claim.dataset.claim));
  return true;
}

export function stepClaim(direction) {
  const marks = [...document.querySelectorAll("article button.mark")];
  const next =
    chosen === null
      ? marks.find((mark) => mark.parentElement.getBoundingClientRect().bottom > 80)
      : marks[marks.indexOf(markOf(chosen)) + direction];
  if (next) openClaim(Number(next.dataset.claim));
}

export function closeDrawer() {
  if (drawer.hidden) return;
  keepingPlace(wordsOf(chosen)[0], () => (drawer.hidden = true));
  choose(null);
  opener?.focus({ preventScroll: true });
}

function markOf(number) {
  return document.querySelector(`article button.mark[data-claim="${number}"]`);
}

function wordsOf(number) {
  return [...document.querySelectorAll(`article span[data-claim="${number}"]`)];
}

function choose(number) {
  for (const words of wordsOf(chosen)) words.classList.remove("chosen");
  chosen = number;
  for (const words of wordsOf(chosen)) words.classList.add("chosen");
}

// The drawer narrows the text, which must not slip away under the reader's eyes.
function keepingPlace(element, change) {
  const before = element?.getBoundingClientRect().top;
  change();
  if (element) scrollBy(0, element.getBoundingClientRect().top - before);
}

async function openClaim(number) {
  choose(number);
  const words = wordsOf(number)[0] ?? markOf(number);
  keepingPlace(words, () => (drawer.hidden = false));
  const waiting = make("p", { className: "quiet" }, "Looking in the sources…");
  const timer = setTimeout(() => chosen === number && body.replaceChildren(waiting), 150);
  const evidence = await evidenceOf(number);
  clearTimeout(timer);
  if (chosen !== number) return;
  body.replaceChildren(evidence);
  body.scrollTop = 0;
  drawer.focus({ preventScroll: true });
  const isSheet = drawer.offsetLeft === 0; // On a phone it covers the lower part of the page.
  const { top, bottom } = words.getBoundingClientRect();
  const limit = isSheet ? drawer.offsetTop : innerHeight;
  if (top < 60 || bottom > limit - 40) scrollBy(0, top - limit / 3);
}

async function evidenceOf(number) {
  const { evidence, revision } = document.querySelector("article").dataset;
  if (!isServed && markOf(number).matches(".uncited")) {
    const mark = make("i", { className: "mark uncited" });
    const meaning = make("span", {}, " no source covers it");
    return make("p", { className: "verdict" }, mark, make("b", {}, "Uncited"), meaning);
  }
  try {
    const view = isServed
      ? await fetchView(`${evidence}?claim=${number}&revision=${revision}`)
      : (wholeView ??= await fetchView(evidence));
    return view.querySelector(`#claim-${number}, .problem`).cloneNode(true);
  } catch {
    return make("p", { className: "notice" }, UNREACHABLE);
  }
}

// Once the page has changed, the same number may be another claim.
document.addEventListener("view-replaced", closeDrawer);
