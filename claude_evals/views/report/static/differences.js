// This module finds the words of one text that another text lacks.
// It follows the same rules as display/text_differences.py, which does this job for the notebook.

// A token is a word, a run of spaces, or any other single character. Each Chinese character is its own token.
const TOKEN = /(?:(?![\u2e80-\u9fff])[\p{L}\p{N}\p{M}_])+|\s+|./gsu;
const MAX_EDITS = 1000; // The time grows with the square of this number.

/** Return whether the best path to this slot comes by inserting a token, rather than by deleting one. */
function cameByInsertion(previousReach, slot) {
  if (slot === 0 || slot === previousReach.length) return slot === 0;
  return previousReach[slot - 1] < previousReach[slot];
}

/**
 * Find the fewest edits that turn `tokens` into `otherTokens`, by Myers's algorithm. Return null if there are too many.
 *
 * After some edits, `reach[slot]` is how far along `tokens` the best path with `slot` deletions has come. The result
 * holds the `reach` before each edit, and the slot in which the path ended.
 */
function shortestEdits(tokens, otherTokens, maxEdits) {
  const reaches = [];
  let previous = Int32Array.of(0);
  for (let edits = 0; edits <= maxEdits; edits++) {
    reaches.push(previous);
    const reach = new Int32Array(edits + 1);
    for (let slot = 0; slot <= edits; slot++) {
      let position = cameByInsertion(previous, slot) ? previous[slot] : previous[slot - 1] + 1;
      let other = position + edits - 2 * slot;
      while (position < tokens.length && other < otherTokens.length && tokens[position] === otherTokens[other]) {
        position++;
        other++;
      }
      reach[slot] = position;
      if (position >= tokens.length && other >= otherTokens.length) return { reaches, slot };
    }
    previous = reach;
  }
  return null;
}

/** Give equal tokens equal numbers, which are quicker to compare than texts. */
function numberTokens(tokens, numbers) {
  const numbered = new Int32Array(tokens.length);
  for (let position = 0; position < tokens.length; position++) {
    if (!numbers.has(tokens[position])) numbers.set(tokens[position], numbers.size);
    numbered[position] = numbers.get(tokens[position]);
  }
  return numbered;
}

/** Return the positions of the tokens that `otherTokens` lacks, or none if the texts have too little in common. */
function changedTokens(tokens, otherTokens, maxEdits) {
  const numbers = new Map();
  const path = shortestEdits(numberTokens(tokens, numbers), numberTokens(otherTokens, numbers), maxEdits);
  if (!path) return new Set();

  // Walk the path backwards. Each deletion is a token that the other text lacks.
  const changed = new Set();
  let slot = path.slot;
  for (const reach of path.reaches.slice(1).reverse()) {
    if (!cameByInsertion(reach, slot)) {
      slot -= 1;
      changed.add(reach[slot]);
    }
  }

  const wordPositions = [...tokens.keys()].filter((position) => tokens[position].trim());
  const changedWords = wordPositions.filter((position) => changed.has(position));
  return changedWords.length > wordPositions.length / 2 ? new Set() : changed;
}

/** Return the `start` and `end` of each stretch of `text` that `otherText` lacks. */
export function changedRanges(text, otherText, maxEdits = MAX_EDITS) {
  if (!text || text === otherText) return [];
  const tokens = text.match(TOKEN);
  const changed = changedTokens(tokens, otherText.match(TOKEN) ?? [], maxEdits);
  if (!changed.size) return [];
  const ranges = [];
  let start = 0;
  for (const [position, token] of tokens.entries()) {
    const end = start + token.length;
    const isSpaceBetweenChanges = !token.trim() && changed.has(position - 1) && changed.has(position + 1);
    if (changed.has(position) || isSpaceBetweenChanges) ranges.push({ start, end });
    start = end;
  }
  return ranges;
}

/** Return the position of the first character at which two texts differ, or 0 if they are the same. */
export function firstDifference(text, otherText) {
  if (text === otherText) return 0;
  let position = 0;
  while (position < text.length && text[position] === otherText[position]) position++;
  return position;
}
