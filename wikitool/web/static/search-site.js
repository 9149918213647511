// Searches an exported site. export/search_index.py writes the index, and cuts words likewise.

import { correction } from "./search-spelling.js";
import { fetchJson, pageAddress, urlOf } from "./site.js";

const UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af";
const RUNS = new RegExp(`([${UNSPACED}]+)|((?:(?![${UNSPACED}])[\\p{L}\\p{N}])+)`, "gu");
const LONGEST_WORD = 40;
const SHARDS = 1024;
const KEY_LENGTH = 6;
const MOST_WORDS = 24;
const MOST_HITS = 12;
const PREFIX_WEIGHT = 0.6;
const MOST_WORDS_FOR_A_GUESS = 2;
const MOST_CORRECTIONS = 8;
const counted = new WeakMap();
const loaded = new Map();

function load(name) {
  const forget = (error) => {
    loaded.delete(name);
    throw error;
  };
  if (!loaded.has(name)) loaded.set(name, fetchJson(urlOf(`search/${name}.json`)).catch(forget));
  return loaded.get(name);
}

async function termsBeside(word, index) {
  const shard = shardOf(word);
  return index.shards.includes(shard) ? load(`words/${shard}`) : [];
}

async function pagesWith(word, index) {
  const terms = await termsBeside(word, index);
  if (!counted.has(terms)) {
    const counts = terms.flatMap(([postings, ...words]) => {
      const pages = postings.split(" ").length;
      return words.map((each) => [each, pages]);
    });
    counted.set(terms, new Map(counts));
  }
  return counted.get(terms).get(word) ?? 0;
}

// The word meant by each that no page holds. The last one may only be unfinished.
async function corrections(words, index) {
  // In a longer question the other words find the page, and a wrong guess would mislead.
  const mayGuess = words.filter((word) => word.length > 3).length <= MOST_WORDS_FOR_A_GUESS;
  const lists = await Promise.all(words.map((word, n) => scoresFor(word, n === words.length - 1, index)));
  const meant = new Map();
  for (const word of words.filter((_, n) => !lists[n].size).slice(0, MOST_CORRECTIONS)) {
    const found = await correction(word, (guess) => pagesWith(guess, index), mayGuess);
    if (found) meant.set(word, found);
  }
  return meant;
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
  const scores = new Map();
  for (const [postings, ...words] of await termsBeside(word, index)) {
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
  const query = (asked.get("q") ?? "").trim();
  const typed = [...new Set(wordsOf(query))].slice(0, MOST_WORDS);
  const meant = await corrections(typed, index);
  const words = typed.map((word) => meant.get(word) ?? word);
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
  const hits = await Promise.all(best.map(([key]) => hitFor(key)));
  const isNamed = (hit) => wordsOf(hit.title).join(" ") === words.join(" ");
  const searched = query.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => meant.get(wordsOf(word).join()) ?? word);
  return { hits: hits.sort((a, b) => isNamed(b) - isNamed(a)), corrected: meant.size ? searched : "" };
}

async function hitFor(key) {
  const [path, title, kind, text] = (await load(`pages/${key.slice(0, 2)}`))[key];
  return { address: pageAddress(path), title, kind, text, folder: path.replace(/\/?[^/]*$/, "") };
}
