// The report's table of cases. Text reaches the page through text nodes alone, so it is never read as HTML.
"use strict";

const PAGE_SIZE = 25;
const MARKS = { passed: "✓", failed: "✕", mixed: "~", error: "!", skipped: "–", unscored: "·" };
const WORDS = {
  passed: "Passed",
  failed: "Failed",
  mixed: "Passed in some repeats",
  error: "Error",
  skipped: "Skipped",
  unscored: "Not scored",
};

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null));
  return node;
}

// ---- The data. A row is a position in the lists of `rows`, and a text is a position in `texts`.

const data = JSON.parse(byId("data").textContent);
const { rows, texts, variants } = data;
const text = (position) => texts[position] ?? null;
const everyVariant = variants.map((_, variant) => variant);
const cases = data.cases.map(([id, ...fields]) => ({ id, fields, rows: variants.map(() => []) }));
rows.case.forEach((position, row) => cases[position].rows[rows.variant[row]].push(row));

function rowOutcome(row) {
  if (["error", "skipped"].includes(rows.status[row])) return rows.status[row];
  return rows.passed[row] === null ? "unscored" : rows.passed[row] ? "passed" : "failed";
}

// One word for all the repeats of a variant on a case.
function outcome(repeats) {
  const found = new Set(repeats.map(rowOutcome));
  if (found.has("passed") && found.has("failed")) return "mixed";
  return ["error", "failed", "passed", "unscored"].find((word) => found.has(word)) ?? "skipped";
}

// Baselines are meant to fail, so they count only when one is chosen.
const compared = everyVariant.filter((variant) => data.contenders.includes(variants[variant]));

// Variants disagree when their verdicts differ or, where nothing was scored, their outputs.
function disagree(item) {
  const answers = compared.map((variant) => item.rows[variant]);
  const verdicts = answers.map(outcome).filter((word) => ["passed", "failed", "mixed"].includes(word));
  const outputs = answers.map(([first]) => text(rows.output[first])).filter((output) => output !== null);
  return new Set(verdicts.length ? verdicts : outputs).size > 1;
}

// ---- Filtering and searching

const state = { filter: "All", variant: null, page: 0, found: [], open: 0 };
const chosen = (otherwise) => (state.variant === null ? otherwise : [state.variant]);
const has = (item, word, among) =>
  among.some((variant) => item.rows[variant].some((row) => rowOutcome(row) === word));

const FILTERS = {
  All: () => true,
  Failed: (item) => has(item, "failed", chosen(compared)),
  Errors: (item) => has(item, "error", chosen(everyVariant)),
  ...(compared.length > 1 && { "Variants disagree": (item) => (item.disagree ??= disagree(item)) }),
};

let lowerCase;

// Prompts are left out: they name every label, so they would match every case.
function search(query) {
  if (!query) return cases;
  lowerCase ??= texts.map((content) => content.toLowerCase());
  const hits = lowerCase.map((content) => content.includes(query));
  const columns = [rows.raw, rows.output, rows.thinking, rows.reason, rows.error];
  const inReply = (row) => columns.some((column) => hits[column[row]]);
  return cases.filter(
    (item) =>
      item.id.toLowerCase().includes(query) ||
      item.fields.some((field) => hits[field]) ||
      chosen(everyVariant).some((variant) => item.rows[variant].some(inReply)),
  );
}

function refresh() {
  const matching = search(byId("search").value.trim().toLowerCase());
  for (const button of byId("filters").children) {
    const kept = matching.filter(FILTERS[button.value]);
    button.lastChild.textContent = count(kept.length);
    button.setAttribute("aria-pressed", button.value === state.filter);
    if (button.value === state.filter) state.found = kept;
  }
  showPage(0);
}

// ---- The table, one page at a time

function mark(word) {
  return element("i", { className: `mark ${word}`, title: WORDS[word], role: "img", ariaLabel: WORDS[word] }, MARKS[word]);
}

const preview = (tag, content) => element(tag, { className: "clamp" }, (content ?? "").slice(0, 300));

function caseRow(item, position, shown, compact) {
  const [main, ...others] = item.fields.map(text);
  const details = others.filter(Boolean).map((field) => field.slice(0, 80));
  const name = element("button", {}, preview("span", main || item.id), preview("small", details.join(" · ")));
  const line = element("tr", { onclick: () => openCase(position) }, element("th", { scope: "row" }, name));
  for (const variant of shown) {
    const repeats = item.rows[variant];
    const telling = repeats.find((row) => rowOutcome(row) !== "passed") ?? repeats[0];
    const output = text(rows.error[telling]) ?? text(rows.output[telling]) ?? "";
    const sign = mark(outcome(repeats));
    sign.title = `${variants[variant]}\n${sign.title}: ${output.slice(0, 200)}`;
    const cell = element("td", {}, compact ? sign : element("div", { className: "output" }, sign, preview("span", output)));
    cell.onclick = (event) => {
      event.stopPropagation();
      openCase(position, variant);
    };
    line.append(cell);
  }
  return line;
}

function showPage(page) {
  state.page = page;
  const table = byId("case-table");
  const shown = chosen(everyVariant);
  const compact = shown.length > 4;
  const start = page * PAGE_SIZE;
  const items = state.found.slice(start, start + PAGE_SIZE);
  const heading = (variant) =>
    element("th", { scope: "col", className: "variant", title: variants[variant] }, element("span", {}, data.headings[variant]));
  table.classList.toggle("many", compact);
  table.tHead.replaceChildren(element("tr", {}, element("th", { scope: "col" }, "Case"), ...shown.map(heading)));
  table.tBodies[0].replaceChildren(...items.map((item, offset) => caseRow(item, start + offset, shown, compact)));
  byId("count").textContent = items.length
    ? `Cases ${count(start + 1)} to ${count(start + items.length)} of ${count(state.found.length)}`
    : "No case matches";
  byId("previous-page").disabled = page === 0;
  byId("next-page").disabled = start + PAGE_SIZE >= state.found.length;
}

// ---- One case

function part(title, content, tag = "pre") {
  if (content === null) return [];
  return [element("h3", {}, title), content ? element(tag, {}, content) : element("p", { className: "absent" }, "Empty")];
}

function terms(pairs) {
  return pairs.flatMap(([name, value]) => (value === null ? [] : [element("dt", {}, name), element("dd", {}, value)]));
}

function reply(row, repeated) {
  const figure = (value, unit = "") => (value === null ? null : `${+value.toPrecision(4)}${unit}`);
  const tokens = (value) => (value === null ? null : count(value));
  const absent = (title, words) => [element("h3", {}, title), element("p", { className: "absent" }, words)];
  const card = (...children) => element("div", { className: "card" }, ...children);
  const [request, raw, output] = [rows.request, rows.raw, rows.output].map((column) => text(column[row]));
  const word = rowOutcome(row);
  const status = ["truncated", "refused"].includes(rows.status[row]) ? ` (${rows.status[row]})` : "";
  const scores = terms(data.scores.map(([name, values]) => [name, figure(values[row])]));
  const usage = terms([
    ["Tokens in", tokens(rows.input_tokens[row])],
    ["Tokens out", tokens(rows.output_tokens[row])],
    ["Cost", rows.cost[row] === null ? null : `$${+rows.cost[row].toFixed(6)}`],
    ["Latency", figure(rows.latency[row], " s")],
  ]);
  return element(
    "div",
    { className: "reply" },
    card(...(request === null ? absent("Prompt", "Not recorded") : part("Prompt", request))),
    card(
      ...part("Thinking", text(rows.thinking[row]) || null),
      ...((raw ?? output) === null ? absent("Reply", "None") : part("Reply", raw ?? output)),
      ...part("Output, after the transform", raw === null || raw === output ? null : output),
    ),
    card(
      element("h3", {}, repeated ? `Result of repeat ${rows.repeat[row]}` : "Result"),
      element("p", {}, mark(word), ` ${WORDS[word]}${status}`),
      ...part("Comment", text(rows.reason[row]) || null, "p"),
      ...part(word === "skipped" ? "Why" : "Error", text(rows.error[row]), "p"),
      ...(scores.length ? [element("h3", {}, "Scores"), element("dl", {}, ...scores)] : []),
      ...(usage.length ? [element("h3", {}, "Usage"), element("dl", {}, ...usage)] : []),
    ),
  );
}

function showVariant(variant) {
  const repeats = state.found[state.open].rows[variant];
  for (const button of byId("case-variants").children) button.setAttribute("aria-pressed", +button.value === variant);
  byId("case-replies").replaceChildren(...repeats.map((row) => reply(row, repeats.length > 1)));
}

// Without a choice, a case opens on the variant that most needs reading.
function openCase(position, variant = state.variant) {
  const item = state.found[position];
  if (!item) return;
  state.open = position;
  const present = everyVariant.filter((other) => item.rows[other].length);
  const first = (word, among) => among.find((other) => has(item, word, [other]));
  const wanted = state.filter === "Errors" ? first("error", present) : (first("failed", compared) ?? first("error", present));
  const tab = (other) =>
    element("button", { value: other, onclick: () => showVariant(other) }, mark(outcome(item.rows[other])), variants[other]);
  byId("case-title").textContent = `Case ${item.id}`;
  byId("case-fields").replaceChildren(...terms(data.fields.map((name, field) => [name, text(item.fields[field])])));
  byId("case-variants").replaceChildren(...present.map(tab));
  byId("previous-case").disabled = position === 0;
  byId("next-case").disabled = position === state.found.length - 1;
  showVariant(present.includes(variant) ? variant : (wanted ?? present[0]));
  if (!byId("case").open) byId("case").showModal();
}

// ---- The controls

function turnPage(step) {
  showPage(state.page + step);
  byId("cases").scrollIntoView();
}

for (const name of Object.keys(FILTERS)) {
  const button = element("button", { value: name }, name, element("small", {}));
  button.onclick = () => {
    state.filter = name;
    refresh();
  };
  byId("filters").append(button);
}

byId("variant").append(...variants.map((name, variant) => element("option", { value: variant }, name)));
byId("variant").hidden = variants.length < 2;
byId("variant").onchange = ({ target }) => {
  state.variant = target.value === "" ? null : +target.value;
  refresh();
};
byId("search").oninput = refresh;
byId("previous-page").onclick = () => turnPage(-1);
byId("next-page").onclick = () => turnPage(1);
byId("previous-case").onclick = () => openCase(state.open - 1);
byId("next-case").onclick = () => openCase(state.open + 1);
byId("close").onclick = () => byId("case").close();
byId("case").onclick = ({ target }) => target === byId("case") && target.close(); // a click on the backdrop
document.onkeydown = ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && byId("case").open) openCase(state.open + step);
};

refresh();
