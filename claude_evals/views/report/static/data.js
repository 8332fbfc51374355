// The run, as views/report_cases packed it. A row is a position in the lists of `rows`, and a text, a step or a
// finding is a position in its own list.

export const data = JSON.parse(document.getElementById("data").textContent);
export const { rows, texts, variants, outcomes } = data;
export const textAt = (position) => texts[position] ?? "";
export const everyVariant = variants.map((_, variant) => variant);

export const cases = data.cases.map(([id, label, ...fields], position) => ({ position, id, label, fields, rows: [] }));
rows.case.forEach((position, row) => {
  cases[position].rows.push(row);
});

export const rowsOf = (item, variant) => item.rows.filter((row) => rows.variant[row] === variant);

/** The outcomes that occur among some rows, in the order in which they need reading. */
export const outcomesOf = (own) =>
  Object.keys(outcomes).filter((word) => own.some((row) => rows.outcome[row] === word));

/** Of a variant's repeats, the one that most needs reading. */
export function tellingRow(own) {
  const [worst] = outcomesOf(own);
  return own.find((row) => rows.outcome[row] === worst);
}

export const stepsOf = (row) =>
  rows.steps[row].map((step) => data.steps[step]).map(([kind, title, text]) => ({ kind, title, text: textAt(text) }));

export const findingsOf = (row) =>
  rows.findings[row]
    .map((finding) => data.findings[finding])
    .map(([scorer, outcome, score, reason]) => ({ scorer, outcome, score, reason: textAt(reason) }));
