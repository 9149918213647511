// Searches an exported site. export/search_index.py writes the index, and cuts words likewise.

import { fetchJson, pageAddress, urlOf } from "./site.js";

const UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af";
const RUNS = new RegExp(`([${UNSPACED}]+)|((?:(?![${UNSPACED}])[\\p{L}\\p{N}])+)`, "gu");
const LONGEST_WORD = 40;
const SHARDS = 1024;
const KEY_LENGTH = 6;
const MOST_WORDS = 24;
const MOST_HITS = 12;
const PREFIX_WEIGHT = 0.6;
const loaded = new Map();

async function load(name) {
  if (!loaded.has(name)) loaded.set(name, await fetchJson(urlOf(`search/${name}.json`)));
  return loaded.get(name);
}

function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").normalize("NFC").toLowerCase();
  return [...plain.matchAll(RUNS)].flatMap(([, unspaced, word]) => {
    if (word) return [word.slice(0, LONGEST_WORD)];
    const pairs = Math.max(1, unspaced.length - 1);
    return Array.from({ length: pairs }, (_, start) => unspaced.slice(start, start + 2));
  });
}

function shardOf(word) {
  const start = [...word].slice(0, word >= "\u0e00" ? 1 : 2);
  return start.reduce((sum, letter, place) => sum + letter.codePointAt(0) * 31 ** place, 0) % SHARDS;
}

// Each page's score for a word. With `isUnfinished`, longer words that start so count too.
async function scoresFor(word, isUnfinished, index) {
  const shard = shardOf(word);
  const scores = new Map();
  for (const [postings, ...words] of index.shards.includes(shard) ? await load(`words/${shard}`) : []) {
    const isStart = isUnfinished && words.some((each) => each.startsWith(word));
    const weight = words.includes(word) ? 1 : isStart ? PREFIX_WEIGHT : 0;
    for (const posting of weight ? postings.split(" ") : []) {
      const key = posting.slice(0, KEY_LENGTH);
      scores.set(key, Math.max(scores.get(key) ?? 0, weight * posting.slice(KEY_LENGTH)));
    }
  }
  return scores;
}

export async function find(asked) {
  const index = await load("index");
  const words = [...new Set(wordsOf(asked.get("q") ?? ""))].slice(0, MOST_WORDS);
  const names = [asked.has("type") && `=${asked.get("type")}`, asked.has("tag") && `#${asked.get("tag")}`];
  const filters = await Promise.all(names.filter(Boolean).map((name) => scoresFor(name, false, index)));
  const lists = await Promise.all(words.map((word, n) => scoresFor(word, n === words.length - 1, index)));
  const totals = new Map(words.length ? [] : filters[0]);
  for (const scores of lists) {
    const rarity = Math.log(1 + (index.pages - scores.size + 0.5) / (scores.size + 0.5));
    for (const [key, score] of scores) totals.set(key, (totals.get(key) ?? 0) + rarity * score);
  }
  const passing = [...totals].filter(([key]) => filters.every((pages) => pages.has(key)));
  const best = passing.sort((a, b) => b[1] - a[1]).slice(0, MOST_HITS);
  return { hits: await Promise.all(best.map(([key]) => hitFor(key))) };
}

async function hitFor(key) {
  const [path, title, kind, text] = (await load(`pages/${key.slice(0, 2)}`))[key];
  return { address: pageAddress(path), title, kind, text, folder: path.replace(/\/?[^/]*$/, "") };
}
