// Text reaches the page through text nodes alone, so it is never read as HTML.

import { outcomes } from "./data.js";

export const byId = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A new element. Lists among the children are flattened, and empty children are left out. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

export const option = (value, name) => element("option", { value }, name);

export function sign(outcome) {
  const [symbol, word] = outcomes[outcome];
  return element("i", { className: `sign ${outcome}`, title: word, role: "img", ariaLabel: word }, symbol);
}

/** Replace the buttons of a group, and keep the keyboard's place among them. */
export function replaceButtons(group, buttons) {
  const focused = group.contains(document.activeElement) ? document.activeElement.value : null;
  group.replaceChildren(...buttons);
  buttons.find((button) => button.value === focused)?.focus();
}
