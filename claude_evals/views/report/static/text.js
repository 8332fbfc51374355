// This module highlights two things in a text: the words that another text lacks, and the hits of a search.

import { changedRanges, firstDifference } from "./differences.js";
import { element } from "./elements.js";

const QUOTED_PHRASE_OR_WORD = /"([^"]*)"?|(\S+)/g;
const REGEXP_SYNTAX = /[\\^$.*+?()[\]{}|]/g;

// These two flags can be combined, because a character can be both different and a hit.
const DIFFERENT = 1;
const HIT = 2;

// An excerpt is compared with the other text over this many times its own width, on either side of its start.
const COMPARED_WIDTHS = 5;

/** Return a regular expression for each word of a search, and for each phrase in quotes. */
export function searchPatterns(query) {
  const terms = [...query.matchAll(QUOTED_PHRASE_OR_WORD)].map(([, phrase, word]) => (phrase ?? word).trim());
  return terms.filter(Boolean).map((term) => {
    const escaped = term.replace(REGEXP_SYNTAX, "\\$&");
    return new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu");
  });
}

export function hasHit(text, patterns) {
  return patterns.some((pattern) => text.search(pattern) >= 0);
}

/** Return the flags of each character of `text`. */
function characterFlags(text, otherText, patterns) {
  const flags = new Uint8Array(text.length);
  for (const { start, end } of changedRanges(text, otherText)) {
    flags.fill(DIFFERENT, start, end);
  }
  for (const pattern of patterns) {
    for (const hit of text.matchAll(pattern)) {
      const end = hit.index + hit[0].length;
      for (let position = hit.index; position < end; position++) flags[position] |= HIT;
    }
  }
  return flags;
}

/** Return `text` as a list of nodes, with marks on what `otherText` lacks and on each hit of `patterns`. */
export function highlight(text, otherText, patterns, from = 0, to = text.length) {
  const flags = characterFlags(text, otherText, patterns);
  const nodes = [];
  let start = from;
  while (start < to) {
    let end = start;
    while (end < to && flags[end] === flags[start]) end++;
    const piece = text.slice(start, end);
    const className = flags[start] & HIT ? "hit" : "difference";
    nodes.push(flags[start] ? element("mark", { className }, piece) : piece);
    start = end;
  }
  return nodes;
}

/** Return `text` as a list of nodes, with a mark on each hit of `patterns`. */
export function highlightHits(text, patterns) {
  return highlight(text, text, patterns);
}

/** Return where an excerpt starts: a little before the first hit, or else before the first difference. */
function excerptStart(text, otherText, patterns, width) {
  const hits = patterns.map((pattern) => text.search(pattern)).filter((position) => position >= 0);
  const focus = hits.length ? Math.min(...hits) : firstDifference(text, otherText);
  if (text.length <= width || focus < width / 2) return 0;
  const start = focus - Math.floor(width / 4);
  const nextSpace = text.slice(start, focus).search(/\s/);
  return nextSpace < 0 ? start : start + nextSpace + 1;
}

/** Return about `width` characters of `text`, highlighted, from around its first hit or its first difference. */
export function excerpt(text, otherText, patterns, width) {
  const start = excerptStart(text, otherText, patterns, width);
  const end = Math.min(start + width, text.length);
  const from = Math.max(start - COMPARED_WIDTHS * width, 0);
  const to = start + COMPARED_WIDTHS * width;
  const nodes = highlight(text.slice(from, to), otherText.slice(from, to), patterns, start - from, end - from);
  return [start > 0 && "…", nodes, end < text.length && "…"];
}
