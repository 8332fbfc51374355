// This module draws the Markdown that views/report/markdown.py parsed.
//
// A node of the tree is a text, or a list that holds a tag, the children, and for a numbered list its first number.

import { element } from "./elements.js";
import { highlighter } from "./text.js";

const INLINE_TAGS = ["strong", "em", "s", "code"];

/** A block ends like a line, so that its last word does not run into the first word of the next. */
function endingOf(tag) {
  return INLINE_TAGS.includes(tag) ? "" : "\n";
}

/** Return the text that a reader sees in some nodes. */
export function visibleText(nodes) {
  return nodes.map((node) => (typeof node === "string" ? node : visibleText(node[1]) + endingOf(node[0]))).join("");
}

/** Draw a tree, with marks on what `otherText` lacks and on each hit of `patterns`. */
export function drawMarkdown(tree, otherText, patterns) {
  const highlightRange = highlighter(visibleText(tree), otherText, patterns);
  let position = 0;

  function drawNode(node) {
    if (typeof node === "string") {
      position += node.length;
      return highlightRange(position - node.length, position);
    }
    const [tag, children, start] = node;
    const drawn = element(tag, start === undefined ? {} : { start }, children.map(drawNode));
    position += endingOf(tag).length;
    return drawn;
  }

  return element("div", { className: "markdown" }, tree.map(drawNode));
}
