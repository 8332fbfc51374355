// This module says what a link names that the report does not have. The link may come from another run's report.

import { cases, data, scores, variants } from "./data.js";
import { element } from "./elements.js";

/** Return a sentence for each setting of the view that cannot be followed. */
function describeMissing(view) {
  const sentences = [];
  for (const name of new Set([view.variant, view.against, view.show, view.beside])) {
    if (name && !variants.includes(name)) {
      sentences.push(`This report has no variant “${name}”, so you are seeing others instead.`);
    }
  }
  if (view.case && !cases.some(({ id }) => id === view.case)) {
    sentences.push(`This report has no case “${view.case}”.`);
  }
  if (view.scorer && !scores.some(({ scorer }) => scorer === view.scorer)) {
    sentences.push(`This report has no scorer “${view.scorer}”.`);
  }
  const group = data.groups.find(({ column }) => column === view.by);
  if (view.by && !group?.names.includes(view.class)) {
    sentences.push(`This report has no class “${view.class}” in a column “${view.by}”.`);
  }
  return sentences;
}

/** Show the sentences above the list, and in the dialog, which may cover the list. */
export function drawLinkProblems(view) {
  const sentences = describeMissing(view);
  for (const list of document.querySelectorAll(".link-problems")) {
    list.hidden = !sentences.length;
    list.replaceChildren(...sentences.map((sentence) => element("li", {}, sentence)));
  }
}
