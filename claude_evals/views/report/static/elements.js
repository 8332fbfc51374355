// This module builds the page's elements. It adds text only as text nodes, so no text is ever read as HTML.

import { outcomes } from "./data.js";

export function byId(id) {
  return document.getElementById(id);
}

export function formatNumber(number) {
  return number.toLocaleString("en");
}

/** Return a number with its noun, as in "1 row" or "1,200 rows". */
export function counted(number, noun) {
  return `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** Make an element. Lists among the children are flattened, and children that are empty or false are left out. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

export function option(value, name) {
  return element("option", { value }, name);
}

/** Make the small coloured square that shows an outcome. */
export function outcomeSign(outcome) {
  const { symbol, word } = outcomes[outcome];
  return element("i", { className: `sign ${outcome}`, title: word, role: "img", ariaLabel: word }, symbol);
}

/** Replace the buttons of a group. If one had the keyboard's focus, its replacement gets the focus. */
export function replaceButtons(group, buttons) {
  const focusedValue = group.contains(document.activeElement) ? document.activeElement.value : null;
  group.replaceChildren(...buttons);
  buttons.find((button) => button.value === focusedValue)?.focus();
}
