// Ties the buttons and keys to what they do.

import { followContents } from "./contents.js";
import { closeDrawer, openClaimAt, stepClaim } from "./drawer.js";
import "./previews.js";
import { openSearch } from "./search.js";
import { showSwitches, switchMarks, switchTheme } from "./switches.js";

const ACTIONS = {
  search: openSearch,
  theme: switchTheme,
  marks: switchMarks,
  close: closeDrawer,
  "next-claim": () => stepClaim(1),
  "previous-claim": () => stepClaim(-1),
};
const KEYS = { "/": "search", m: "marks", n: "next-claim", p: "previous-claim", Escape: "close" };

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  // A diagram shrinks to fit, which can make its words too small.
  event.target.closest(".diagram img")?.classList.toggle("enlarged");
  const action = event.target.closest("[data-action]")?.dataset.action;
  if (action) ACTIONS[action]();
  if (action || openClaimAt(event.target)) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  const isChord = event.ctrlKey || event.metaKey;
  const action = isChord ? event.key === "k" && "search" : !isTyping && KEYS[event.key];
  if (action && !event.altKey && !event.target.closest("dialog")) {
    event.preventDefault();
    ACTIONS[action]();
  }
});

function prepareView() {
  showSwitches();
  followContents();
}

prepareView();
document.addEventListener("view-replaced", prepareView);
