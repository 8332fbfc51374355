// This module highlights two things in a text: the words that another text lacks, and the hits of a search.

import { changedRanges, firstDifference } from "./differences.js";
import { element } from "./elements.js";

// These two flags can be combined, because a character can be both different and a hit.
const DIFFERENT = 1;
const HIT = 2;

// An excerpt is compared with the other text over this many times its own width, on either side of its start.
const COMPARED_WIDTHS = 2;
const MAX_EXCERPT_EDITS = 150; // A page of the list has a hundred excerpts, so each may take little time.

/** Return the flags of each character of `text`. */
function characterFlags(text, otherText, patterns, maxEdits) {
  const flags = new Uint8Array(text.length);
  for (const { start, end } of changedRanges(text, otherText, maxEdits)) {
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

/** Make a function that returns a range of `text` as nodes, with marks on differences and on hits. */
export function highlighter(text, otherText, patterns, maxEdits) {
  const flags = characterFlags(text, otherText, patterns, maxEdits);
  return (from, to) => {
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
  };
}

/** Return `text` as a list of nodes, with marks on what `otherText` lacks and on each hit of `patterns`. */
export function highlight(text, otherText, patterns) {
  return highlighter(text, otherText, patterns)(0, text.length);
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
  const highlightRange = highlighter(text.slice(from, to), otherText.slice(from, to), patterns, MAX_EXCERPT_EDITS);
  return [start > 0 && "…", highlightRange(start - from, end - from), end < text.length && "…"];
}
