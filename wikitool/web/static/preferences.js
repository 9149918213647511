// Applies the reader's choices before the first paint, which a module would be too late for.

try {
  for (const name of ["theme", "marks"]) {
    const choice = localStorage.getItem(`wikitool-${name}`);
    if (choice) document.documentElement.dataset[name] = choice;
  }
} catch {
  // The browser keeps no storage for this site, so the defaults hold.
}
