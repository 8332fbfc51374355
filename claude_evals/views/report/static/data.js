// This module reads the run that views/report/cases.py packed into the page.
//
// To keep the page small, most things are referred to by number:
// - A row is an index into each of the lists in `rows`, as in `rows.outcome[row]`.
// - A variant is an index into `variants`, which holds the names.
// - A text is an index into `texts`. Likewise, a step is an index into `steps` and a score an index into `scores`.

export const data = JSON.parse(document.getElementById("data").textContent);
export const { rows, texts, variants } = data;
export const allVariants = variants.map((_, variant) => variant);

/** This has a symbol and a word for each outcome. The outcomes that most need attention come first. */
export const outcomes = Object.fromEntries(
  Object.entries(data.outcomes).map(([outcome, [symbol, word]]) => [outcome, { symbol, word }]),
);

export const steps = data.steps.map(([kind, title, textIndex]) => ({ kind, title, textIndex }));

export const scores = data.scores.map(([scorer, outcome, value, reasonIndex]) => ({
  scorer,
  outcome,
  value,
  reasonIndex,
}));

export const cases = data.cases.map(([id, label, ...fields], position) => ({ position, id, label, fields, rows: [] }));
for (const [row, position] of rows.case.entries()) {
  cases[position].rows.push(row);
}

/** Return the text with this index, or an empty string if the index is null. */
export function textAt(index) {
  return texts[index] ?? "";
}

/** Return the parsed Markdown of the text with this index, or undefined if it is shown as plain text. */
export function markdownAt(index) {
  return data.markdown[index];
}

/** Return the rows in which a variant answered a case. There is one for each repeat. */
export function rowsOf(testCase, variant) {
  return testCase.rows.filter((row) => rows.variant[row] === variant);
}

/** Return the outcomes that occur among some rows, with the one that most needs attention first. */
export function outcomesOf(someRows) {
  return Object.keys(outcomes).filter((outcome) => someRows.some((row) => rows.outcome[row] === outcome));
}

/** Return the row that most needs attention, or undefined if there are no rows. */
export function worstRow(someRows) {
  const [worstOutcome] = outcomesOf(someRows);
  return someRows.find((row) => rows.outcome[row] === worstOutcome);
}

/** Return the steps of a row, with their texts. */
export function stepsOf(row) {
  return rows.steps[row].map((index) => ({ ...steps[index], text: textAt(steps[index].textIndex) }));
}

/** Return the scores of a row, with their reasons. */
export function scoresOf(row) {
  return rows.scores[row].map((index) => ({ ...scores[index], reason: textAt(scores[index].reasonIndex) }));
}
