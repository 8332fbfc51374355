// One case, whole, with two variants side by side. Its layout is that of results.show().

import { go } from "./address.js";
import {
  data,
  everyVariant,
  findingsOf,
  outcomes,
  outcomesOf,
  rows,
  rowsOf,
  stepsOf,
  textAt,
  variants,
} from "./data.js";
import { byId, count, element, option, sign } from "./elements.js";
import { chosenVariants } from "./filters.js";
import { excerpt, hasHit, marked, searchPatterns } from "./text.js";

const OPENING_KINDS = ["prompt", "user", "image", "result", "error"];

/** The settings that open a case: on the chosen variants, or else on one that needs reading and one that differs. */
export function caseSettings(item, view, clicked) {
  const present = [...new Set([...data.contenders, ...everyVariant])].filter((other) => rowsOf(item, other).length);
  const worst = (variant) => outcomesOf(rowsOf(item, variant))[0];
  const having = (word) => present.find((other) => rowsOf(item, other).some((row) => rows.outcome[row] === word));
  const rivals = present.filter((other) => data.contenders.includes(other));
  const troubled = having(view.status) ?? rivals.find((other) => ["failed", "error"].includes(worst(other)));
  let [show, beside] = chosenVariants(view);
  if (show === undefined) {
    show = clicked ?? troubled ?? present[0];
    beside = rivals.find((other) => worst(other) !== worst(show)) ?? rivals.find((other) => other !== show);
  }
  return { case: item.id, show: variants[show], beside: variants[beside] };
}

function drawStep({ kind, title, text }, other, patterns) {
  const className = `step ${kind}`;
  if (kind === "image" && text) {
    const caption = element("div", { className: "title" }, title);
    return element("div", { className }, caption, element("img", { src: text, alt: title }));
  }
  const wanted = kind === "prompt" ? [] : patterns;
  const body = element("div", { className: "text" }, marked(text, other, wanted));
  const heading = (ending) => element("span", { className: "title" }, marked(title, title, wanted), ending);
  if (text.length + 40 * (text.split("\n").length - 1) <= (data.foldAfter[kind] ?? data.foldAfter.other)) {
    return element("div", { className }, heading(text ? "" : kind === "image" ? ": left out" : ": empty"), body);
  }
  const summary = element(
    "summary",
    {},
    heading(`, ${count(text.length)} characters`),
    element("span", { className: "excerpt" }, " ", excerpt(text, other, wanted, 100)),
  );
  return element("details", { className, open: hasHit(text, wanted) }, summary, body);
}

/** A row's steps by their title and number, so that the third reply is compared with the third reply. */
function numbered(steps) {
  const seen = new Map();
  return new Map(
    steps.map((step) => {
      seen.set(step.title, (seen.get(step.title) ?? 0) + 1);
      return [`${seen.get(step.title)} ${step.title}`, step];
    }),
  );
}

/** How many opening steps all of `lists` share. A reply stays beside its score, so it is never the last of them. */
function sharedLength(lists) {
  if (lists.length < 2) return 0;
  const [first] = lists;
  const isShared = ({ title, text }, place) => lists.every((l) => l[place]?.title === title && l[place].text === text);
  let length = 0;
  while (length < first.length && isShared(first[length], length)) length++;
  while (length && !OPENING_KINDS.includes(first[length - 1].kind)) length--;
  return length;
}

function drawFinding({ scorer, outcome, score, reason }, patterns) {
  const comment = reason && element("div", { className: "text" }, marked(reason, reason, patterns));
  const name = element("b", {}, `${outcomes[outcome][0]} ${scorer}`);
  return element("div", { className: `finding ${outcome}` }, name, " ", score, comment);
}

function drawRow(row, steps, others, patterns) {
  const lacks = (other, { title, text }) => ![...other.values()].some((it) => it.title === title && it.text === text);
  const counterpart = (key, step) =>
    (others.find((other) => other.has(key) && lacks(other, step))?.get(key) ?? step).text;
  const name = variants[rows.variant[row]] + (data.repeated ? `, repeat ${rows.repeat[row]}` : "");
  const note = (text) => element("div", { className: "note text" }, marked(text, text, patterns));
  return element(
    "article",
    { className: "card" },
    element("h3", {}, sign(rows.outcome[row]), name),
    element(
      "div",
      { className: "findings" },
      rows.notes[row].map(textAt).map(note),
      findingsOf(row).map((finding) => drawFinding(finding, patterns)),
    ),
    element(
      "div",
      {},
      [...steps].map(([key, step]) => drawStep(step, counterpart(key, step), patterns)),
    ),
    element("p", { className: "usage" }, rows.usage[row]),
  );
}

function drawReplies(item, sides, patterns) {
  const columns = sides.map((variant) => rowsOf(item, variant));
  const all = columns.flat();
  const lists = all.map(stepsOf);
  const shared = (lists[0] ?? []).slice(0, sharedLength(lists));
  const steps = new Map(all.map((row, place) => [row, numbered(lists[place].slice(shared.length))]));
  const cell = (side, repeat) => {
    const row = columns[side][repeat];
    const absent = !repeat && `“${variants[sides[side]]}” has no row for this case.`;
    if (row === undefined) return element("p", { className: "quiet" }, absent);
    const rivals = [columns[1 - side]?.[repeat], ...all].filter((other) => other !== undefined);
    return drawRow(
      row,
      steps.get(row),
      rivals.map((other) => steps.get(other)),
      patterns,
    );
  };
  const pairs = Array.from({ length: Math.max(1, ...columns.map((own) => own.length)) }, (_, repeat) =>
    element(
      "div",
      { className: "abreast" },
      sides.map((_, side) => cell(side, repeat)),
    ),
  );
  byId("case-replies").replaceChildren(...shared.map((step) => drawStep(step, step.text, patterns)), ...pairs);
}

function drawChoice(item, [show, beside]) {
  const found = everyVariant.map((variant) => outcomesOf(rowsOf(item, variant)));
  const showing = (variant) => go({ show: variants[variant], beside: variants[variant === beside ? show : beside] });
  const button = (variant) => {
    const properties = { value: variant, title: variants[variant], ariaPressed: variant === show, tabIndex: -1 };
    return element("button", { ...properties, onclick: () => showing(variant) }, found[variant].map(sign));
  };
  const choice = (variant) =>
    option(variant, `${found[variant].map((word) => outcomes[word][0]).join("")} ${data.headings[variant]}`);
  const others = everyVariant.filter((other) => other !== show);
  byId("case-variants").replaceChildren(...(variants.length > 2 ? everyVariant.map(button) : []));
  byId("show").replaceChildren(...everyVariant.map(choice));
  byId("show").value = show;
  byId("show").onchange = ({ target }) => showing(Number(target.value));
  byId("beside").replaceChildren(option("", "Compare with…"), ...others.map(choice));
  byId("beside").value = beside ?? "";
  byId("beside").onchange = ({ target }) => go({ show: variants[show], beside: variants[target.value] });
  byId("case-choice").hidden = variants.length < 2;
}

/** Draw a case, and give the names of the variants that it shows. */
export function drawCase(item, view) {
  const { show, beside } = variants.includes(view.show) ? view : caseSettings(item, view);
  const sides = chosenVariants({ variant: show, against: beside });
  const patterns = searchPatterns(view.search);
  const field = (name, text) => [element("dt", {}, name), element("dd", {}, marked(text, text, patterns))];
  const fields = data.fields.flatMap((name, place) =>
    item.fields[place] === null || (name === "id" && textAt(item.fields[place]) === item.label)
      ? []
      : field(name, textAt(item.fields[place])),
  );
  byId("case-title").textContent = `Case ${item.label}`;
  byId("case-fields").replaceChildren(...fields);
  drawChoice(item, sides);
  drawReplies(item, sides, patterns);
  return { show, beside };
}
