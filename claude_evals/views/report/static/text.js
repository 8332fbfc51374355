// Marks in text: the words that another text lacks, and the hits of a search.
// The rules for differences are those of analysis/differences, which serves the notebook.

import { element } from "./elements.js";

const TOKEN = /(?:(?![\u2e80-\u9fff])[\p{L}\p{N}\p{M}_])+|\s+|./gsu;
const MOST_EDITS = 2000;
const DIFFERENT = 1;
const HIT = 2;

/** Myers's search for the fewest edits. `reach[k]` is how far along `own` the best path on diagonal k has come. */
function shortestEdits(own, other) {
  const history = [];
  for (let edits = 0, previous = { 1: 0 }; edits <= MOST_EDITS; edits++) {
    const reach = {};
    history.push(previous);
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      let x = cameByInsertion(previous, diagonal) ? previous[diagonal + 1] : previous[diagonal - 1] + 1;
      while (x < own.length && own[x] === other[x - diagonal]) x++;
      reach[diagonal] = x;
      if (x >= own.length && x - diagonal >= other.length) return { history, diagonal };
    }
    previous = reach;
  }
  return null;
}

const cameByInsertion = (reach, diagonal) => (reach[diagonal - 1] ?? -1) < (reach[diagonal + 1] ?? -1);

/** The positions of the tokens that `other` lacks, or none if the texts have too little in common. */
function changedTokens(own, other) {
  const found = shortestEdits(own, other);
  const changed = new Set();
  if (!found) return changed;
  let { diagonal } = found;
  for (const reach of found.history.slice(1).reverse()) {
    if (cameByInsertion(reach, diagonal)) diagonal++;
    else changed.add(reach[--diagonal]);
  }
  const words = own.flatMap((token, place) => (token.trim() ? [place] : []));
  return 2 * words.filter((place) => changed.has(place)).length > words.length ? new Set() : changed;
}

/** For each character of `text`, whether it is different, a hit, or both. */
function flags(text, other, patterns) {
  const found = new Uint8Array(text.length);
  const tokens = text === other ? [] : (text.match(TOKEN) ?? []);
  const changed = tokens.length ? changedTokens(tokens, other.match(TOKEN) ?? []) : new Set();
  let start = 0;
  tokens.forEach((token, place) => {
    const withinPhrase = !token.trim() && changed.has(place - 1) && changed.has(place + 1);
    if (changed.has(place) || withinPhrase) found.fill(DIFFERENT, start, start + token.length);
    start += token.length;
  });
  for (const pattern of patterns) {
    for (const hit of text.matchAll(pattern)) {
      for (let place = hit.index; place < hit.index + hit[0].length; place++) found[place] |= HIT;
    }
  }
  return found;
}

/** `text` as nodes, with a mark on what `other` lacks and on each hit of `patterns`. */
export function marked(text, other, patterns, from = 0, to = text.length) {
  const found = flags(text, other, patterns);
  const nodes = [];
  for (let start = from, end = from; start < to; start = end) {
    while (end < to && found[end] === found[start]) end++;
    const piece = text.slice(start, end);
    const className = found[start] & HIT ? "hit" : "difference";
    nodes.push(found[start] ? element("mark", { className }, piece) : piece);
  }
  return nodes;
}

export const hasHit = (text, patterns) => patterns.some((pattern) => text.search(pattern) >= 0);

function firstDifference(text, other) {
  let place = 0;
  while (place < text.length && text[place] === other[place]) place++;
  return text === other ? 0 : place;
}

/** About `width` characters of `text`, around its first hit or else its first difference from `other`. */
export function excerpt(text, other, patterns, width) {
  const hits = patterns.map((pattern) => text.search(pattern)).filter((place) => place >= 0);
  const focus = hits.length ? Math.min(...hits) : firstDifference(text, other);
  let start = text.length <= width || focus < width / 2 ? 0 : focus - Math.floor(width / 4);
  if (start) start += text.slice(start, focus).search(/\s/) + 1;
  const from = Math.max(start - 5 * width, 0);
  const [own, others] = [text, other].map((whole) => whole.slice(from, start + 5 * width));
  const end = Math.min(start + width, text.length);
  return [start > 0 && "…", marked(own, others, patterns, start - from, end - from), end < text.length && "…"];
}

/** A pattern for each word of a search, or each phrase in quotes. */
export function searchPatterns(query) {
  const terms = [...query.matchAll(/"([^"]*)"?|(\S+)/g)].map(([, phrase, word]) => (phrase ?? word).trim());
  const literal = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  return terms.filter(Boolean).map((term) => new RegExp(literal(term), "giu"));
}
