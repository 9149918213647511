// Search as you type, in the dialog and in the Search view.

import { UNREACHABLE, fetchJson, isServed, make, urlOf } from "./site.js";

const PAUSE = 70;
const finder = document.getElementById("the-finder");
const viewsForm = document.querySelector("main .search");

export function openSearch() {
  if (!viewsForm) finder.showModal();
  const { q } = (viewsForm ?? finder.querySelector("form")).elements;
  q.focus();
  q.select();
}

// The server ranks as `wikitool search` does. A site has an index that the browser searches.
async function find(asked) {
  if (isServed) return fetchJson(`${urlOf("search.json")}?${asked}`);
  return (await import("./search-site.js")).find(asked);
}

function highlighted(text, query) {
  const words = query.match(/[\p{L}\p{N}]{2,}|\p{Script=Han}/gu)?.slice(0, 20);
  if (!words) return [text];
  const pieces = text.split(new RegExp(`(${words.join("|")})`, "iu"));
  return pieces.map((piece, number) => (number % 2 ? make("mark", {}, piece) : piece));
}

function hitElement(hit, query, id) {
  const place = [hit.folder || hit.kind, hit.heading !== hit.title && hit.heading].filter(Boolean);
  const href = hit.place ? new URL(hit.place, urlOf("")).href : urlOf(hit.address);
  const properties = { className: "hit", href, role: "option", tabIndex: -1, id };
  return make(
    "a",
    properties,
    make("b", {}, ...highlighted(hit.title, query)),
    make("small", {}, place.join(" › ")),
    make("p", {}, ...highlighted(hit.text, query)),
  );
}

function remarkOn(hits, corrected, isFar) {
  if (!hits.length) return "Nothing matches. Try fewer words, or other ones.";
  if (corrected) return `Searched for “${corrected}” instead.`;
  return isFar ? "The wiki probably holds no answer; these pages come nearest." : "";
}

function mount(form) {
  const input = form.elements.q;
  const list = form.querySelector(".hits");
  const status = form.querySelector("[role=status]");
  let latest = Promise.resolve();
  let timer = 0;
  let turn = 0;
  let selected = 0;

  function select(number) {
    list.children[selected]?.removeAttribute("aria-selected");
    selected = Math.max(0, Math.min(number, list.children.length - 1));
    const hit = list.children[selected];
    hit?.setAttribute("aria-selected", "true");
    hit?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", hit?.id ?? "");
  }

  async function run() {
    const ownTurn = ++turn;
    const asked = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
    if (form === viewsForm) history.replaceState(null, "", `?${asked}`);
    const isAsked = ["q", "type", "tag"].some((name) => asked.has(name));
    const { hits, remark, corrected, is_far: isFar } = isAsked
      ? await find(asked).catch(() => ({ hits: [], remark: UNREACHABLE }))
      : { hits: [], remark: "Type to search. ↑ and ↓ choose, and Enter opens." };
    if (ownTurn !== turn) return;
    const query = corrected || (asked.get("q") ?? "");
    list.replaceChildren(...hits.map((hit, n) => hitElement(hit, query, `${list.id}-${n}`)));
    status.textContent = remark ?? remarkOn(hits, corrected, isFar);
    select(0);
  }

  function runNow() {
    clearTimeout(timer);
    timer = 0;
    latest = run();
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(runNow, PAUSE);
  });
  input.addEventListener("keydown", async (event) => {
    if (event.key === "Escape") finder.close();
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key !== "Enter") return select(selected + (event.key === "ArrowDown" ? 1 : -1));
    // Enter opens the best hit for all that was typed, however fast that was.
    if (timer) runNow();
    await latest;
    list.children[selected]?.click();
  });
  runNow();
}

if (viewsForm) {
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = viewsForm.elements.namedItem(name);
    if (field) Object.assign(field, field.type === "checkbox" ? { checked: true } : { value });
  }
}
mount(viewsForm ?? finder.querySelector("form"));
finder.addEventListener("click", (event) => event.target === finder && finder.close());
addEventListener("pagehide", () => finder.close());
