// The reader's two choices: light or dark, and marks on or off. See preferences.js.

const root = document.documentElement;

function choose(name, choice) {
  root.dataset[name] = choice;
  try {
    localStorage.setItem(`wikitool-${name}`, choice);
  } catch {
    // It then lasts as long as the page.
  }
}

export function switchTheme() {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  choose("theme", (root.dataset.theme ?? usual) === "dark" ? "light" : "dark");
  document.dispatchEvent(new Event("theme-switched"));
}

export function switchMarks() {
  choose("marks", root.dataset.marks === "off" ? "on" : "off");
  showSwitches();
}

export function showSwitches() {
  const control = document.querySelector("[data-action=marks]");
  control?.setAttribute("aria-checked", root.dataset.marks !== "off");
}
