// Asks the server, which ranks as `wikitool search` does.

import { fetchJson, urlOf } from "./site.js";

export function find(asked) {
  return fetchJson(`${urlOf("search.json")}?${asked}`);
}
