// What every script needs: addresses, fetching a view, and making elements.

const root = document.documentElement;

export const isServed = "version" in root.dataset;

export function urlOf(address) {
  const top = new URL(root.dataset.top, location.href);
  return new URL(address.split("/").map(encodeURIComponent).join("/"), top).href;
}

export function pageAddress(path) {
  return `page/${path.replace(/\.md$/, "")}.html`;
}

export async function fetchJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
  return response.json();
}

// The view may lie in another folder, so its links are made to work from here too.
export async function fetchView(url, options) {
  const response = await fetch(url, options);
  const view = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const name of ["href", "src", "action"]) {
    for (const node of view.querySelectorAll(`main [${name}]:not([${name}^="#"])`)) {
      const address = URL.parse(node.getAttribute(name), response.url);
      if (address) node.setAttribute(name, address.href);
    }
  }
  return view;
}

// Loads a part of a view that asks git into the place that names it.
export async function fill(place) {
  const view = await fetchView(place.dataset.load);
  const controls = () => [...place.querySelectorAll("a, button, summary")];
  const focused = controls().find((each) => each === document.activeElement);
  place.replaceChildren(...view.querySelectorAll("main [data-part] > *"));
  controls().find((each) => each.textContent === focused?.textContent)?.focus();
}

// Children that are strings become text, never markup.
export function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const UNREACHABLE = isServed
  ? "The server does not answer. Start `wikitool serve` again, and open its new address."
  : "That could not be loaded. Check your connection, and reload.";
