// This module works out which cases a view lists, and in what order.

import { allVariants, cases, data, rows, rowsOf, scores, variants } from "./data.js";
import { caseMatches, rowMatches, searchPatterns } from "./search.js";

// Variants

/** Return the variants that the reader chose. There are none, one or two. */
export function chosenVariants(view) {
  const names = new Set([view.variant, view.against]);
  return [...names].map((name) => variants.indexOf(name)).filter((variant) => variant >= 0);
}

/** Return the variants that have a column in the list. */
export function listedVariants(view) {
  const chosen = chosenVariants(view);
  return chosen.length ? chosen : allVariants;
}

/** Return the variants whose failures count. Baselines are meant to fail, so they count only when chosen. */
function countedVariants(view) {
  const chosen = chosenVariants(view);
  return chosen.length ? chosen : data.contenders;
}

/** Return a test that a row passes if it belongs to one of `someVariants` and passes `test`. */
function amongVariants(someVariants, test) {
  const isIncluded = allVariants.map((variant) => someVariants.includes(variant));
  return (row) => isIncluded[rows.variant[row]] && test(row);
}

// Statuses

export function isJudged(row) {
  return rows.outcome[row] === "passed" || rows.outcome[row] === "failed";
}

const hasJudgedRows = rows.outcome.some((_, row) => isJudged(row));

/** Return each variant's pass rate over its repeats of a case. A variant that was not judged has no entry. */
function passRates(testCase) {
  if (testCase.passRates) return testCase.passRates;
  const tallies = new Map();
  for (const row of testCase.rows.filter(isJudged)) {
    const tally = tallies.get(rows.variant[row]) ?? { passed: 0, judged: 0 };
    tally.judged += 1;
    if (rows.outcome[row] === "passed") tally.passed += 1;
    tallies.set(rows.variant[row], tally);
  }
  testCase.passRates = [];
  for (const [variant, { passed, judged }] of tallies) {
    testCase.passRates[variant] = passed / judged;
  }
  return testCase.passRates;
}

/** Variants disagree if their pass rates differ. In a run that nothing judged, they disagree if their outputs do. */
function variantsDisagree(testCase, someVariants) {
  const answers = someVariants.map((variant) => {
    if (hasJudgedRows) return passRates(testCase)[variant];
    return rows.output[testCase.rows.find((row) => rows.variant[row] === variant)];
  });
  return new Set(answers.filter((answer) => answer !== undefined && answer !== null)).size > 1;
}

function repeatsDisagree(testCase, someVariants) {
  return someVariants.map((variant) => passRates(testCase)[variant]).some((rate) => rate > 0 && rate < 1);
}

/** Make a filter that keeps a case if any of its rows from `someVariants` has `value` in `column`. */
function rowFilter(someVariants, column, value) {
  const keepsRow = amongVariants(someVariants, (row) => column[row] === value);
  return { keepsRow, keepsCase: (testCase) => testCase.rows.some(keepsRow) };
}

/** Make a filter that keeps a case if all its rows from `someVariants` passed, so that no failed case is among them. */
function passedFilter(someVariants) {
  const isCounted = amongVariants(someVariants, (row) => rows.outcome[row] !== "skipped");
  function keepsCase(testCase) {
    const countedRows = testCase.rows.filter(isCounted);
    return countedRows.length > 0 && countedRows.every((row) => rows.outcome[row] === "passed");
  }
  return { keepsCase };
}

/** Make a filter that keeps a case if `variant` passes it more often than `otherVariant` does. */
function aheadFilter(variant, otherVariant) {
  const [name, otherName] = [data.headings[variant], data.headings[otherVariant]];
  const keepsCase = (testCase) => passRates(testCase)[variant] > passRates(testCase)[otherVariant];
  if (!data.repeated) {
    return { name: `Only ${name} passes`, meaning: `“${name}” passed and “${otherName}” failed`, keepsCase };
  }
  const meaning = `“${name}” passed a larger share of its repeats than “${otherName}”, which may have passed some too`;
  return { name: `${name} passes more often`, meaning, keepsCase };
}

// Each of these completes the sentence "These are the cases in which…".
const STATUS_MEANINGS = {
  failed: "at least one reply failed",
  passed: "every reply passed",
  error: "at least one row ended in an error, and has no score. Another reply to the same case may have failed",
  truncated: "at least one reply was cut off",
  refused: "the model refused at least once",
  skipped: "at least one row was not run",
  flaky: "a variant passed some of its repeats and failed others",
  disagree: hasJudgedRows ? "the variants did not pass equally often" : "the variants gave different outputs",
};

/** Return the status filters that make sense in a view. The first of them keeps every case. */
function statusFilters(view) {
  const counting = countedVariants(view);
  const listed = listedVariants(view);
  const hasOneReply = counting.length === 1 && !data.repeated;
  const filters = [
    { key: "", name: "All", keepsCase: () => true },
    { key: "failed", name: hasOneReply ? "Failed" : "Any failed", ...rowFilter(counting, rows.outcome, "failed") },
    { key: "passed", name: hasOneReply ? "Passed" : "All passed", hideIfEmpty: true, ...passedFilter(counting) },
    { key: "error", name: "Errors", ...rowFilter(listed, rows.outcome, "error") },
    { key: "truncated", name: "Cut off", hideIfEmpty: true, ...rowFilter(listed, rows.status, "truncated") },
    { key: "refused", name: "Refused", hideIfEmpty: true, ...rowFilter(listed, rows.status, "refused") },
    { key: "skipped", name: "Skipped", hideIfEmpty: true, ...rowFilter(listed, rows.outcome, "skipped") },
  ];
  if (data.repeated) {
    const keepsCase = (testCase) => repeatsDisagree(testCase, counting);
    filters.push({ key: "flaky", name: "Repeats disagree", hideIfEmpty: true, keepsCase });
  }
  if (counting.length > 1) {
    const keepsCase = (testCase) => variantsDisagree(testCase, counting);
    filters.push({ key: "disagree", name: "Variants disagree", keepsCase });
  }
  const [first, second] = chosenVariants(view);
  if (second !== undefined && hasJudgedRows) {
    filters.push({ key: "first", ...aheadFilter(first, second) }, { key: "second", ...aheadFilter(second, first) });
  }
  return filters.map((filter) => ({ meaning: STATUS_MEANINGS[filter.key], ...filter }));
}

// The search and the other filters

/** Make a test for whether a case matches one search term, in itself or in a row from `someVariants`. */
function searchTest(pattern, someVariants) {
  const isMatch = amongVariants(someVariants, (row) => rowMatches(row, pattern));
  return (testCase) => caseMatches(testCase, pattern) || testCase.rows.some(isMatch);
}

/** Make a test for whether a case belongs to the chosen cell of the confusion matrix. */
function confusionTest(view) {
  const cell = data.confusion.find(
    ({ expected, answered }) => expected === view.expected && answered === view.answered,
  );
  const caseIds = new Set(cell?.caseIds);
  return (testCase) => caseIds.has(testCase.id);
}

function isFailedBy(row, scorer) {
  return rows.scores[row].some((index) => scores[index].scorer === scorer && scores[index].outcome === "failed");
}

/** Make a test for whether the chosen scorer failed a case. */
function scorerTest(view) {
  const rowFails = amongVariants(countedVariants(view), (row) => isFailedBy(row, view.scorer));
  return (testCase) => testCase.rows.some(rowFails);
}

/** Return a test of a case for each filter that the view sets, apart from its status. */
function caseTests(view) {
  const tests = [];
  const group = data.groups.find(({ column }) => column === view.by);
  if (group) tests.push((testCase) => group.names[group.codes[testCase.position]] === view.class);
  if (view.expected) tests.push(confusionTest(view));
  if (view.scorer) tests.push(scorerTest(view));
  for (const pattern of searchPatterns(view.search)) {
    tests.push(searchTest(pattern, listedVariants(view)));
  }
  return tests;
}

/** Return how many of the view's filters a variant's own rows satisfy. That is why the case is listed. */
export function relevance(testCase, variant, view) {
  const variantRows = rowsOf(testCase, variant);
  const reasons = [
    variantRows.some((row) => hasStatus(row, view.status)),
    variantRows.some((row) => isFailedBy(row, view.scorer)),
    view.status === "flaky" && repeatsDisagree(testCase, [variant]),
    ...searchPatterns(view.search).map((pattern) => variantRows.some((row) => rowMatches(row, pattern))),
  ];
  return reasons.filter(Boolean).length;
}

export function hasStatus(row, status) {
  return rows.outcome[row] === status || rows.status[row] === status;
}

// Sorting

/** Each order gives a row a value, or null. Cases are sorted by the mean value of their rows, highest first. */
export const SORT_ORDERS = {
  failures: {
    name: "Most failures first",
    rowValue: (row) => (isJudged(row) ? Number(rows.outcome[row] === "failed") : null),
  },
  score: { name: "Lowest score first", rowValue: (row) => (rows.score[row] === null ? null : -rows.score[row]) },
  cost: { name: "Highest cost first", rowValue: (row) => rows.cost[row] },
  latency: { name: "Slowest first", rowValue: (row) => rows.latency[row] },
};

function sortCases(someCases, view) {
  if (!Object.hasOwn(SORT_ORDERS, view.sort)) return someCases;
  const { rowValue } = SORT_ORDERS[view.sort];
  const hasValue = amongVariants(countedVariants(view), (row) => rowValue(row) !== null);

  function meanValue(testCase) {
    const values = testCase.rows.filter(hasValue).map(rowValue);
    if (!values.length) return -Number.MAX_VALUE; // A case without a value goes last.
    return values.reduce((sum, value) => sum + value) / values.length;
  }

  return someCases
    .map((testCase) => ({ testCase, mean: meanValue(testCase) }))
    .sort((first, second) => second.mean - first.mean)
    .map(({ testCase }) => testCase);
}

/** Return the `cases` that a view lists, its `status` filter, and the `statuses` to offer, each with its own cases. */
export function selectCases(view) {
  const tests = caseTests(view);
  const matching = cases.filter((testCase) => tests.every((test) => test(testCase)));
  const statuses = statusFilters(view).map((filter) => ({ ...filter, cases: matching.filter(filter.keepsCase) }));
  const status = statuses.find(({ key }) => key === view.status) ?? statuses[0];
  return {
    cases: sortCases(status.cases, view),
    status,
    statuses: statuses.filter((other) => other === status || other.cases.length || !other.hideIfEmpty),
  };
}
