// Keeps the owner's parts of a view current, and lists the files that a decision leaves out.

import { fetchJson, fill, make, urlOf } from "./site.js";

const PAUSE = 2000;

// A proposal or a publish from another clone changes no file here, so live.js does not notice it.
async function follow() {
  const place = document.querySelector("[data-follows-the-remote]");
  const shown = place?.querySelector("[data-state]")?.dataset.state;
  if (shown && !document.hidden) {
    try {
      const { state } = await fetchJson(urlOf("desk.json"));
      if (state !== shown) await fill(place);
    } catch {
      // live.js says that the server is gone.
    }
  }
  setTimeout(follow, PAUSE);
}

// A remote that hangs keeps a decision waiting for minutes, with the old page still on the screen.
const sending = make("p", { className: "notice sending", role: "status" }, "Sent. Waiting for git and the remote…");
document.addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
  if (!defaultPrevented && (submitter?.formMethod || target.method) === "post") target.after(sending);
});
addEventListener("pagehide", () => sending.remove());

const boxes = [...document.querySelectorAll("input[name=without][data-companions]")];
const companionsOf = (box) => JSON.parse(box.dataset.companions);

// Ticking a box ticks those that must stay behind with it. Clearing one clears those that need it.
function tickCompanions(changed) {
  for (const box of boxes) {
    const [leader, follower] = changed.checked ? [changed, box] : [box, changed];
    if (companionsOf(leader).includes(follower.value)) box.checked = changed.checked;
  }
}

function listLeftOut() {
  const paths = new Set(boxes.filter((box) => box.checked).flatMap(companionsOf));
  const items = [...paths].sort().map((path) => make("li", {}, path));
  document.getElementById("the-left-out")?.replaceChildren(...items);
}

for (const box of boxes) box.addEventListener("change", () => (tickCompanions(box), listLeftOut()));
// Also after Back, when the browser has restored the ticks.
addEventListener("pageshow", listLeftOut);
listLeftOut();
setTimeout(follow, PAUSE);
