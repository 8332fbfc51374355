// From a view to the cases that it lists.

import { cases, data, everyVariant, rows, texts, variants } from "./data.js";
import { searchPatterns } from "./text.js";

export const chosenVariants = (view) =>
  [...new Set([view.variant, view.against])].map((name) => variants.indexOf(name)).filter((variant) => variant >= 0);

/** The variants that filters look at. Baselines are meant to fail, so they count only when one is chosen. */
export const countedVariants = (view) => (chosenVariants(view).length ? chosenVariants(view) : data.contenders);
export const listedVariants = (view) => (chosenVariants(view).length ? chosenVariants(view) : everyVariant);

function rowTest(among, test) {
  const wanted = everyVariant.map((variant) => among.includes(variant));
  return (row) => wanted[rows.variant[row]] && test(row);
}

const anyRow = (test) => (item) => item.rows.some(test);
const isJudged = (row) => rows.outcome[row] === "passed" || rows.outcome[row] === "failed";
const hasVerdicts = rows.outcome.some((_, row) => isJudged(row));

/** For each variant that has verdicts on a case, its share of passes. */
function passShares(item) {
  if (!item.shares) {
    const tallies = new Map();
    for (const row of item.rows.filter(isJudged)) {
      const [passes, all] = tallies.get(rows.variant[row]) ?? [0, 0];
      tallies.set(rows.variant[row], [passes + (rows.outcome[row] === "passed"), all + 1]);
    }
    item.shares = [];
    for (const [variant, [passes, all]] of tallies) item.shares[variant] = passes / all;
  }
  return item.shares;
}

/** Variants disagree when their shares of passes differ or, in a run without verdicts, their outputs. */
function disagree(item, among) {
  const output = (variant) => rows.output[item.rows.find((row) => rows.variant[row] === variant)];
  const answers = among.map(hasVerdicts ? (variant) => passShares(item)[variant] : output);
  return new Set(answers.filter((answer) => answer !== undefined && answer !== null)).size > 1;
}

/** The status filters of a view. One that is `rare` is offered only when it finds something. */
function statuses(view) {
  const among = countedVariants(view);
  const ofRows = (name, scope, test, rare) => {
    const row = rowTest(scope, test);
    return { name, rare, row, keeps: anyRow(row) };
  };
  const outcome = (word) => (row) => rows.outcome[row] === word;
  const status = (word) => (row) => rows.status[row] === word;
  const ahead = (one, other) => ({
    name: `Only ${data.headings[one]} passes`,
    keeps: (item) => passShares(item)[one] > passShares(item)[other],
  });
  const flaky = (item) => among.some((variant) => passShares(item)[variant] % 1 > 0);
  const [first, second] = chosenVariants(view);
  return {
    "": { name: "All", keeps: () => true },
    failed: ofRows("Failed", among, outcome("failed")),
    passed: ofRows("Passed", among, outcome("passed"), true),
    error: ofRows("Errors", listedVariants(view), outcome("error")),
    truncated: ofRows("Cut off", listedVariants(view), status("truncated"), true),
    refused: ofRows("Refused", listedVariants(view), status("refused"), true),
    skipped: ofRows("Skipped", listedVariants(view), outcome("skipped"), true),
    ...(data.repeated && { flaky: { name: "Repeats disagree", keeps: flaky, rare: true } }),
    ...(among.length > 1 && { disagree: { name: "Variants disagree", keeps: (item) => disagree(item, among) } }),
    ...(second !== undefined && hasVerdicts && { first: ahead(first, second), second: ahead(second, first) }),
  };
}

/** The texts of a case that a search reads. Prompts are left out: they name every label, so all would match. */
export function searchedTexts(item, among) {
  const found = [...item.fields];
  for (const row of item.rows) {
    if (!among.includes(rows.variant[row])) continue;
    for (const step of rows.steps[row]) {
      const [kind, , text] = data.steps[step];
      if (kind !== "prompt" && kind !== "image") found.push(text);
    }
    found.push(...rows.notes[row], ...rows.findings[row].map((finding) => data.findings[finding][3]));
  }
  return found;
}

function searchTest(pattern, among) {
  const hits = texts.map((text) => text.search(pattern) >= 0);
  const calls = data.steps.map(([kind, title]) => kind === "call" && title.search(pattern) >= 0);
  const callsTool = anyRow(rowTest(among, (row) => rows.steps[row].some((step) => calls[step])));
  const isNamed = (item) => [item.id, item.label].some((name) => name.match(pattern)?.[0] === name);
  return (item) => searchedTexts(item, among).some((text) => hits[text]) || callsTool(item) || isNamed(item);
}

/** A test for each filter of a view, other than its status. */
function narrowing(view) {
  const tests = [];
  const group = data.groups.find(({ column }) => column === view.by);
  if (group) tests.push((item) => group.names[group.codes[item.position]] === view.class);
  if (view.expected) {
    const cell = data.confusion.find(
      ([expected, answered]) => expected === view.expected && answered === view.answered,
    );
    const members = new Set(cell?.[2]);
    tests.push((item) => members.has(item.id));
  }
  if (view.scorer) {
    const failing = data.findings.map(([scorer, outcome]) => scorer === view.scorer && outcome === "failed");
    tests.push(anyRow(rowTest(countedVariants(view), (row) => rows.findings[row].some((found) => failing[found]))));
  }
  return [...tests, ...searchPatterns(view.search).map((pattern) => searchTest(pattern, listedVariants(view)))];
}

// Each order has a name and a value for a row. Cases go by the mean of their rows, highest first.
export const ORDERS = {
  failures: ["Most failures first", (row) => (isJudged(row) ? Number(rows.outcome[row] === "failed") : null)],
  score: ["Lowest score first", (row) => (rows.score[row] === null ? null : -rows.score[row])],
  cost: ["Highest cost first", (row) => rows.cost[row]],
  latency: ["Slowest first", (row) => rows.latency[row]],
};

function sorted(items, view) {
  if (!Object.hasOwn(ORDERS, view.sort)) return items;
  const [, value] = ORDERS[view.sort];
  const known = rowTest(countedVariants(view), (row) => value(row) !== null);
  const mean = (own) => (own.length ? own.reduce((sum, row) => sum + value(row), 0) / own.length : -Number.MAX_VALUE);
  const keyed = items.map((item) => [mean(item.rows.filter(known)), item]);
  return keyed.sort(([one], [other]) => other - one).map(([, item]) => item);
}

/** The `items` that a view lists, the `status` in force, and the `offers` of other statuses with their sizes. */
export function findCases(view) {
  const matching = narrowing(view).reduce((items, test) => items.filter(test), cases);
  const offers = Object.entries(statuses(view)).map(([key, offer]) => ({
    ...offer,
    key,
    items: matching.filter(offer.keeps),
  }));
  const status = offers.find(({ key }) => key === view.status) ?? offers[0];
  return {
    items: sorted(status.items, view),
    status,
    offers: offers.filter((offer) => offer === status || offer.items.length || !offer.rare),
  };
}
