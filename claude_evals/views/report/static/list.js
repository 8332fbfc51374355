// The table of cases, one page at a time.

import { go, linkTo } from "./address.js";
import { caseSettings } from "./case.js";
import { data, findingsOf, outcomesOf, rows, rowsOf, tellingRow, textAt, variants } from "./data.js";
import { byId, count, counted, element, sign } from "./elements.js";
import { listedVariants, searchedTexts } from "./filters.js";
import { excerpt, hasHit, searchPatterns } from "./text.js";

const PAGE_SIZE = 25;
const MOST_WITH_TEXT = 4; // variants; of more, the table shows signs alone

export const pageOf = (place) => (place < PAGE_SIZE ? "" : String(Math.floor(place / PAGE_SIZE) + 1));

/** The text that stands for a variant's repeats: an output, or why there is none. */
function gist(own) {
  const row = tellingRow(own);
  return row === undefined ? "" : textAt(rows.output[row]) || textAt(rows.notes[row][0]);
}

/** Which scorer failed a variant, and why. Two agents often end on the same words. */
function complaint(own) {
  const row = tellingRow(own);
  const failed = row !== undefined && findingsOf(row).find(({ outcome }) => outcome === "failed");
  return (
    failed &&
    element("small", { className: "clamp" }, `${failed.scorer}: ${failed.reason.slice(0, 200) || failed.score}`)
  );
}

function caseHeading(item, view, cells) {
  const patterns = searchPatterns(view.search);
  const [main = "", ...others] = item.fields.map(textAt);
  const searched = patterns.length ? searchedTexts(item, listedVariants(view)).map(textAt) : [];
  const line = (tag, text, wanted) => element(tag, { className: "clamp" }, excerpt(text, text, wanted, 110));
  const opening = line("span", main, patterns);
  const unseen = patterns.filter((pattern) => ![opening, ...cells].some((node) => hasHit(node.textContent, [pattern])));
  const details =
    searched.find((text) => hasHit(text, unseen)) ?? others.filter((text) => text && text !== item.label).join(" · ");
  const link = element(
    "a",
    { href: linkTo(caseSettings(item, view)) },
    element("b", {}, item.label),
    element("div", {}, opening, line("small", details, unseen.length ? unseen : patterns)),
  );
  return element("th", { scope: "row" }, link);
}

function caseLine(item, view, compact) {
  const shown = listedVariants(view);
  const gists = shown.map((variant) => gist(rowsOf(item, variant)));
  const cells = shown.map((variant, place) => {
    const text = gists[place];
    const other = gists.find((another) => another && another !== text) ?? text;
    const own = rowsOf(item, variant);
    const output = () => element("span", { className: "clamp" }, excerpt(text, other, searchPatterns(view.search), 90));
    const content = [outcomesOf(own).map(sign), !compact && element("div", {}, output(), complaint(own))];
    const title = compact ? `${variants[variant]}: ${text.slice(0, 200)}` : "";
    const href = linkTo(caseSettings(item, view, variant));
    return element("td", {}, element("a", { href, title, tabIndex: -1 }, content));
  });
  const line = element("tr", {}, caseHeading(item, view, cells), cells);
  line.dataset.position = item.position;
  return line;
}

function tally(found, start, size) {
  if (!size) return "No case matches";
  const { items, status } = found;
  const matching = status.row ? items.reduce((sum, item) => sum + item.rows.filter(status.row).length, 0) : 0;
  const rowCount = matching > items.length ? `, with ${counted(matching, `${status.key} row`)}` : "";
  return `Cases ${count(start + 1)} to ${count(start + size)} of ${count(items.length)}${rowCount}`;
}

export function drawList(view, found) {
  const table = byId("case-table");
  const shown = listedVariants(view);
  const compact = shown.length > MOST_WITH_TEXT;
  const pages = Math.ceil(found.items.length / PAGE_SIZE);
  const page = Math.max(Math.min(Number.parseInt(view.page, 10) || 1, pages), 1);
  const start = (page - 1) * PAGE_SIZE;
  const items = found.items.slice(start, start + PAGE_SIZE);
  const heading = (variant) =>
    element(
      "th",
      { scope: "col", className: "variant", title: variants[variant] },
      element("span", {}, data.headings[variant]),
    );
  table.classList.toggle("many", compact);
  table.tHead.replaceChildren(element("tr", {}, element("th", { scope: "col" }, "Case"), shown.map(heading)));
  table.tBodies[0].replaceChildren(...items.map((item) => caseLine(item, view, compact)));
  table.parentElement.scrollTop = 0;
  byId("count").textContent = tally(found, start, items.length);
  for (const [id, other] of [
    ["previous-page", page - 1],
    ["next-page", page + 1],
  ]) {
    byId(id).disabled = other < 1 || other > pages;
    byId(id).onclick = () => go({ page: pageOf((other - 1) * PAGE_SIZE) });
  }
}
