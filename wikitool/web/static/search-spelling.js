// Finds the word that was meant by one that no page holds, by the rules of search/spelling.py.

// A short word is one slip away from many real ones: "bread" from "break", "broad" and "read".
const SHORTEST_SWAPPED = 4;
const SHORTEST_MISTYPED = 6;
const SHORTEST_SURE_SWAP = 5;
const SHORTEST_SURE = 8;

// `pagesWith` gives the number of pages that hold a word. Without `mayGuess`, only a sure slip counts.
export async function correction(typed, pagesWith, mayGuess) {
  const letters = [...typed];
  if (letters.length < SHORTEST_SWAPPED || !/^\p{L}+$/u.test(typed)) return null;
  const swapped = await commonest(swaps(letters), pagesWith);
  if (swapped) return mayGuess || letters.length >= SHORTEST_SURE_SWAP ? swapped : null;
  if (letters.length < (mayGuess ? SHORTEST_MISTYPED : SHORTEST_SURE)) return null;
  return commonest(otherSlips(letters), pagesWith);
}

async function commonest(guesses, pagesWith) {
  // A page may have the plural where the singular was typed, or the other way round.
  const otherNumber = guesses.map((word) => (word.endsWith("s") ? word.slice(0, -1) : `${word}s`));
  for (const words of [guesses, otherNumber]) {
    const counts = await Promise.all(words.map(pagesWith));
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    if (most) return words[counts.indexOf(most)];
  }
  return null;
}

function swaps(letters) {
  return letters.slice(1).map((next, at) => letters.toSpliced(at, 2, next, letters[at]).join(""));
}

// People seldom get the first letter wrong, and "making" is no slip for "baking".
function otherSlips(letters) {
  const alphabet = alphabetOf(letters[0]);
  return letters.flatMap((_, before) => {
    const changed = (removed, ...added) => letters.toSpliced(before + 1, removed, ...added).join("");
    return [changed(1), ...alphabet.flatMap((letter) => [changed(0, letter), changed(1, letter)])];
  });
}

function alphabetOf(letter) {
  if (letter < "\u0370") return [..."abcdefghijklmnopqrstuvwxyzß"];
  // Unicode keeps each other alphabet within a block or two of 128 characters.
  const start = letter.codePointAt(0) & ~127;
  const block = Array.from({ length: 128 }, (_, number) => String.fromCodePoint(start + number));
  return block.filter((each) => /[\p{Ll}\p{Lo}]/u.test(each));
}
