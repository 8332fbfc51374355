// This module turns what the reader typed into patterns, and finds the rows and cases that they match.

import { rows, scores, steps, textAt } from "./data.js";

const QUOTED_PHRASE_OR_WORD = /["“”「『]([^"“”」』]*)["“”」』]?|(\S+)/g;
const REGEXP_SYNTAX = /[\\^$.*+?()[\]{}|]/g;

// Chinese and Japanese keyboards type a full-width form of each ASCII character, such as "７" for "7".
const FULL_WIDTH_CHARACTER = /[\uff01-\uff5e]/g;
const FULL_WIDTH_OFFSET = 0xfee0;
const QUOTATION_MARKS = ['"＂“”「」『』', "'＇‘’"];

function toAscii(character) {
  return String.fromCharCode(character.charCodeAt(0) - FULL_WIDTH_OFFSET);
}

/** Return a pattern that matches every form of a character, or any run of spaces. */
function anyFormOf(character) {
  if (character === " ") return "\\s+";
  const quotationMarks = QUOTATION_MARKS.find((marks) => marks.includes(character));
  if (quotationMarks) return `[${quotationMarks}]`;
  const escaped = character.replace(REGEXP_SYNTAX, "\\$&");
  if (character < "!" || character > "~") return escaped;
  return `[${String.fromCharCode(character.charCodeAt(0) + FULL_WIDTH_OFFSET)}${escaped.replace("-", "\\-")}]`;
}

/** Return a regular expression for each word of a search, and for each phrase in quotes. */
export function searchPatterns(query) {
  const plainQuery = query.replace(FULL_WIDTH_CHARACTER, toAscii).replace(/\s+/g, " ");
  const terms = [...plainQuery.matchAll(QUOTED_PHRASE_OR_WORD)].map(([, phrase, word]) => (phrase ?? word).trim());
  return terms.filter(Boolean).map((term) => new RegExp([...term].map(anyFormOf).join(""), "giu"));
}

export function hasHit(text, patterns) {
  return patterns.some((pattern) => text.search(pattern) >= 0);
}

/** A prompt and its examples name every label and tool, so they would match in every case. */
export function isSearched({ kind }) {
  return kind !== "image" && kind !== "prompt";
}

/** Return the texts of a row that a search reads. The title of a call has the tool's name. */
export function searchedTexts(row) {
  const rowTexts = [];
  for (const index of rows.steps[row]) {
    const step = steps[index];
    if (isSearched(step)) rowTexts.push(textAt(step.textIndex));
    if (step.kind === "call") rowTexts.push(step.title);
  }
  for (const index of rows.notes[row]) rowTexts.push(textAt(index));
  for (const index of rows.scores[row]) rowTexts.push(textAt(scores[index].reasonIndex));
  return rowTexts;
}

export function rowMatches(row, pattern) {
  return searchedTexts(row).some((text) => text.search(pattern) >= 0);
}

/** Return whether a pattern matches one of a case's fields, or its whole id. */
export function caseMatches(testCase, pattern) {
  if (testCase.fields.some((index) => textAt(index).search(pattern) >= 0)) return true;
  return [testCase.id, testCase.label].some((name) => name.match(pattern)?.[0] === name);
}
