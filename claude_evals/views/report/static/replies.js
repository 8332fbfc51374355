// This module draws the replies to one case, side by side. The layout follows that of results.show().

import { data, markdownAt, outcomes, rows, rowsOf, scoresOf, stepsOf, textAt, variants } from "./data.js";
import { element, formatNumber, outcomeSign } from "./elements.js";
import { drawThumbnail } from "./images.js";
import { drawMarkdown, visibleText } from "./markdown.js";
import { hasHit, isSearched } from "./search.js";
import { excerpt, highlight, highlightHits } from "./text.js";

const FOLDED_EXCERPT_WIDTH = 100;

// One step

function isLong({ kind, text }) {
  const { lengths, defaultLength, lineBreakLength } = data.folding;
  const lineBreaks = text.split("\n").length - 1;
  return text.length + lineBreakLength * lineBreaks > (lengths[kind] ?? defaultLength);
}

/** Draw the text of a step. Markdown is rendered, and a button switches to its source and back. */
function drawStepText(step, otherStep, patterns) {
  const drawSource = () => element("div", { className: "text" }, highlight(step.text, otherStep.text, patterns));
  const tree = step.kind === "reply" && markdownAt(step.textIndex);
  if (!tree) return drawSource();

  const otherText = visibleText(markdownAt(otherStep.textIndex) ?? [otherStep.text]);
  const button = element("button", { className: "source" }, "Source");
  const container = element("div", {});
  function show(isSource) {
    button.ariaPressed = isSource;
    button.onclick = () => show(!isSource);
    container.replaceChildren(isSource ? drawSource() : drawMarkdown(tree, otherText, patterns));
  }
  // A search for "**" has its hit only in the source.
  show(patterns.some((pattern) => hasHit(step.text, [pattern]) && !hasHit(visibleText(tree), [pattern])));
  return [button, container];
}

/** Draw a step, and mark where it differs from `otherStep`. A long step is folded, unless the search has a hit in it. */
function drawStep(step, otherStep, searchedPatterns) {
  const { kind, title, text } = step;
  const className = `step ${kind}`;
  if (kind === "image" && text) {
    return element("div", { className }, element("div", { className: "title" }, title), drawThumbnail(text, title));
  }

  const patterns = isSearched(step) ? searchedPatterns : [];
  const body = drawStepText(step, otherStep, patterns);
  const heading = (ending) => element("span", { className: "title" }, highlightHits(title, patterns), ending);
  if (!text) return element("div", { className }, heading(kind === "image" ? ": left out" : ": empty"), body);
  if (!isLong(step)) return element("div", { className }, heading(""), body);

  const summary = element(
    "summary",
    {},
    heading(`, ${formatNumber(text.length)} characters`),
    element("span", { className: "excerpt" }, " ", excerpt(text, otherStep.text, patterns, FOLDED_EXCERPT_WIDTH)),
  );
  return element("details", { className, open: hasHit(text, patterns) }, summary, body);
}

// Comparing the steps of several rows

function isSameStep(step, otherStep) {
  return step.title === otherStep?.title && step.text === otherStep.text;
}

/** Return the steps with which all the rows begin. A reply should stay beside its score, so none comes last. */
function sharedPrefix(stepLists) {
  if (stepLists.length < 2) return [];
  const prefix = [];
  for (const [position, step] of stepLists[0].entries()) {
    if (!stepLists.every((stepList) => isSameStep(step, stepList[position]))) break;
    prefix.push(step);
  }
  while (prefix.length && !data.inputKinds.includes(prefix.at(-1).kind)) prefix.pop();
  return prefix;
}

/** Return the images that came with the question, before the model said or did anything. */
function questionImages(stepList) {
  const firstOutput = stepList.findIndex(({ kind }) => !data.inputKinds.includes(kind));
  const question = firstOutput < 0 ? stepList : stepList.slice(0, firstOutput);
  return question.filter(({ kind, text }) => kind === "image" && text);
}

/** Return the images that came with every row's question. A row that ended before it had any steps does not count. */
function sharedImages(stepLists) {
  const [images = [], ...otherLists] = stepLists.filter((stepList) => stepList.length).map(questionImages);
  return images.filter((image) => otherLists.every((others) => others.some((other) => isSameStep(image, other))));
}

function withoutImages(stepList, sources) {
  const images = questionImages(stepList).filter(({ text }) => sources.includes(text));
  return stepList.filter((step) => !images.includes(step));
}

/** Key each step by its title and number, so that the third reply is compared with the third reply. */
function keySteps(stepList) {
  const titleCounts = new Map();
  const keyed = new Map();
  for (const step of stepList) {
    const number = (titleCounts.get(step.title) ?? 0) + 1;
    titleCounts.set(step.title, number);
    keyed.set(`${number} ${step.title}`, step);
  }
  return keyed;
}

/** Return the step to compare a step with. It comes from the first other row that has this step nowhere. */
function stepToCompare(key, step, otherRowsSteps) {
  for (const otherSteps of otherRowsSteps) {
    if (otherSteps.has(key) && ![...otherSteps.values()].some((otherStep) => isSameStep(step, otherStep))) {
      return otherSteps.get(key);
    }
  }
  return step;
}

// Whole rows

function drawScore({ scorer, outcome, value, reason }, patterns) {
  const name = element("b", {}, `${outcomes[outcome].symbol} ${scorer}`);
  const comment = reason && element("div", { className: "text" }, highlightHits(reason, patterns));
  return element("div", { className: `score ${outcome}` }, name, " ", value, comment);
}

function drawRow(row, keyedSteps, otherRowsSteps, patterns) {
  const variantName = variants[rows.variant[row]];
  const heading = data.repeated ? `${variantName}, repeat ${rows.repeat[row]}` : variantName;
  const noteNodes = rows.notes[row].map((index) =>
    element("div", { className: "note text" }, highlightHits(textAt(index), patterns)),
  );
  const scoreNodes = scoresOf(row).map((score) => drawScore(score, patterns));
  const stepNodes = [...keyedSteps].map(([key, step]) =>
    drawStep(step, stepToCompare(key, step, otherRowsSteps), patterns),
  );
  const card = element(
    "article",
    { className: "card" },
    element("h3", {}, outcomeSign(rows.outcome[row]), heading),
    element("div", { className: "scores" }, noteNodes, scoreNodes),
    element("div", {}, stepNodes),
    element("p", { className: "usage" }, rows.usage[row]),
  );
  card.dataset.row = row;
  return card;
}

/**
 * Return the nodes that show how one or two variants answered a case: their shared steps, and a line for each repeat.
 * `imagesShown` are among the case's fields already. Any other image that all the rows share is drawn once.
 */
export function drawReplies(testCase, shownVariants, patterns, imagesShown) {
  const columns = shownVariants.map((variant) => rowsOf(testCase, variant));
  const shownRows = columns.flat();
  const images = sharedImages(shownRows.map(stepsOf));
  const sharedSources = images.map(({ text }) => text);
  const stepLists = shownRows.map((row) => withoutImages(stepsOf(row), sharedSources));
  const prefix = sharedPrefix(stepLists);
  const ownSteps = new Map(shownRows.map((row, position) => [row, keySteps(stepLists[position].slice(prefix.length))]));

  function drawCell(column, repeat) {
    const row = columns[column][repeat];
    if (row === undefined) {
      const explanation = repeat === 0 ? `“${variants[shownVariants[column]]}” has no row for this case.` : "";
      return element("p", { className: "quiet" }, explanation);
    }
    // A row is compared first with the row beside it, and then with the other repeats.
    const rowBeside = columns[1 - column]?.[repeat];
    const otherRows = rowBeside === undefined ? shownRows : [rowBeside, ...shownRows];
    const otherRowsSteps = otherRows.map((otherRow) => ownSteps.get(otherRow));
    return drawRow(row, ownSteps.get(row), otherRowsSteps, patterns);
  }

  const newImages = images.filter(({ text }) => !imagesShown.includes(text));
  const nodes = [...newImages, ...prefix].map((step) => drawStep(step, step, patterns));
  const repeatCount = Math.max(1, ...columns.map((columnRows) => columnRows.length));
  for (let repeat = 0; repeat < repeatCount; repeat++) {
    const cells = columns.map((_, column) => drawCell(column, repeat));
    nodes.push(element("div", { className: "side-by-side" }, cells));
  }
  return nodes;
}
