// This module finds the words of one text that another text lacks.
// It follows the same rules as display/text_differences.py, which does this job for the notebook.

// A token is a word, a run of spaces, or any other single character. Each Chinese character is its own token.
const TOKEN = /(?:(?![\u2e80-\u9fff])[\p{L}\p{N}\p{M}_])+|\s+|./gsu;
const MAX_EDITS = 2000;

/** Return whether the best path reaches this diagonal by inserting a token, rather than by deleting one. */
function cameByInsertion(reach, diagonal) {
  return (reach[diagonal - 1] ?? -1) < (reach[diagonal + 1] ?? -1);
}

/**
 * Find the fewest edits that turn `tokens` into `otherTokens`, by Myers's algorithm. Return null if there are too many.
 *
 * `reach[diagonal]` is how far along `tokens` the best path on that diagonal has come. The result holds the `reach`
 * before each edit, and the diagonal on which the path ended.
 */
function shortestEdits(tokens, otherTokens) {
  const reaches = [];
  let previous = { 1: 0 };
  for (let edits = 0; edits <= MAX_EDITS; edits++) {
    reaches.push(previous);
    const reach = {};
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      let position = cameByInsertion(previous, diagonal) ? previous[diagonal + 1] : previous[diagonal - 1] + 1;
      while (position < tokens.length && tokens[position] === otherTokens[position - diagonal]) position++;
      reach[diagonal] = position;
      if (position >= tokens.length && position - diagonal >= otherTokens.length) return { reaches, diagonal };
    }
    previous = reach;
  }
  return null;
}

/** Return the positions of the tokens that `otherTokens` lacks, or none if the texts have too little in common. */
function changedTokens(tokens, otherTokens) {
  const path = shortestEdits(tokens, otherTokens);
  if (!path) return new Set();

  // Walk the path backwards. Each deletion is a token that the other text lacks.
  const changed = new Set();
  let diagonal = path.diagonal;
  for (const reach of path.reaches.slice(1).reverse()) {
    if (cameByInsertion(reach, diagonal)) {
      diagonal += 1;
    } else {
      diagonal -= 1;
      changed.add(reach[diagonal]);
    }
  }

  const wordPositions = [...tokens.keys()].filter((position) => tokens[position].trim());
  const changedWords = wordPositions.filter((position) => changed.has(position));
  return changedWords.length > wordPositions.length / 2 ? new Set() : changed;
}

/** Return the `start` and `end` of each stretch of `text` that `otherText` lacks. */
export function changedRanges(text, otherText) {
  if (!text || text === otherText) return [];
  const tokens = text.match(TOKEN);
  const changed = changedTokens(tokens, otherText.match(TOKEN) ?? []);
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
