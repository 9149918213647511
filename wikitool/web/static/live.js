// Follows the wiki as it is edited, fills in the parts that ask git, and sends a reader's flag.

import { UNREACHABLE, fetchJson, fetchView, fill, make, urlOf } from "./site.js";

const PAUSE = 1500;
const root = document.documentElement;
const news = document.getElementById("the-news");

function fillIn(within) {
  return Promise.allSettled([...within.querySelectorAll("[data-load]")].map(fill));
}

async function showVersion(version) {
  const main = document.querySelector("main");
  // What is on the screen of a review is what gets approved, so it never changes unasked.
  if (main.dataset.holdsStill === "quietly") return;
  if (main.dataset.holdsStill) {
    root.dataset.version = version;
    const reload = make("a", { href: "" }, "Reload");
    reload.addEventListener("click", (event) => (event.preventDefault(), location.reload()));
    news.replaceChildren("The wiki has changed since you opened this. ", reload);
    news.hidden = false;
    return;
  }
  if (isBeingFilledIn()) return;
  const view = await fetchView(location.href);
  const fresh = view.querySelector("main");
  await fillIn(fresh);
  const isSamePage = revisionOf(fresh) && revisionOf(fresh) === revisionOf(main);
  // An edit elsewhere is no reason to take the reader's drawer, selection or focus away.
  if (isBeingFilledIn() || (isSamePage && isInUse(main))) return;
  const wasOpen = new Map([...foldsOf(main)].map(([name, fold]) => [name, fold.open]));
  main.replaceWith(fresh);
  document.title = view.title;
  root.dataset.version = version;
  document.dispatchEvent(new Event("view-replaced"));
  for (const [name, fold] of foldsOf(fresh)) fold.open = wasOpen.get(name) ?? fold.open;
}

// By a name that outlasts an edit: its title, and how many of that title come before it.
function foldsOf(main) {
  const counts = new Map();
  const named = [...main.querySelectorAll("details")].map((fold) => {
    const title = fold.querySelector("summary")?.textContent;
    counts.set(title, (counts.get(title) ?? 0) + 1);
    return [`${counts.get(title)} ${title}`, fold];
  });
  return new Map(named);
}

function isBeingFilledIn() {
  const fields = document.querySelectorAll(":is(main, .drawer:not([hidden])) :is(textarea, input)");
  const isTyped = (field) => !field.matches("[type=checkbox], [type=radio]") && field.value !== field.defaultValue;
  const isStarted = (field) => field === document.activeElement || isTyped(field);
  return document.querySelector(".drawer:not([hidden]) details[open]") || [...fields].some(isStarted);
}

function revisionOf(main) {
  return main.querySelector("article")?.dataset.revision;
}

function isInUse(main) {
  const isDrawerOpen = !document.getElementById("the-drawer").hidden;
  const isPlaying = [...main.querySelectorAll("audio, video")].some((each) => !each.paused);
  return isDrawerOpen || isPlaying || !getSelection().isCollapsed || main.contains(document.activeElement);
}

async function follow() {
  if (!document.hidden) {
    try {
      const { version } = await fetchJson(urlOf("version.json"));
      if (news.textContent === UNREACHABLE) news.hidden = true;
      if (version !== root.dataset.version) await showVersion(version);
    } catch {
      news.textContent = UNREACHABLE;
      news.hidden = false;
    }
  }
  setTimeout(follow, PAUSE);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(".flag form")) return;
  event.preventDefault();
  event.submitter.disabled = true;
  const sent = { method: "POST", body: new URLSearchParams(new FormData(form)) };
  const view = await fetchView(form.action, sent).catch(() => null);
  const outcome = view?.querySelector(".done");
  event.submitter.disabled = false;
  if (outcome) form.closest(".flag").replaceWith(outcome);
  else form.querySelector("output").replaceChildren(view?.querySelector(".problem") ?? UNREACHABLE);
});

fillIn(document);
setTimeout(follow, PAUSE);
