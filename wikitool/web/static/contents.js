// Marks the heading that is being read in the table of contents.

const READING_LINE = 120;
let entries = [];

export function followContents() {
  const contents = document.querySelector(".contents details");
  if (contents && matchMedia("(max-width: 72rem)").matches) contents.open = false;
  entries = [...document.querySelectorAll(".contents a")]
    .filter((link) => link.pathname === location.pathname)
    .map((link) => [link, document.getElementById(decodeURIComponent(link.hash.slice(1)))])
    .filter(([, heading]) => heading);
  markCurrent();
}

function markCurrent() {
  const passed = entries.findLast(([, at]) => at.getBoundingClientRect().top < READING_LINE);
  document.querySelector(".contents [aria-current]")?.removeAttribute("aria-current");
  passed?.[0].setAttribute("aria-current", "location");
}

addEventListener("scroll", markCurrent, { passive: true });
