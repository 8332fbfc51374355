// This module draws the table of cases, one page at a time.

import { changeView, linkTo } from "./address.js";
import { caseSettings } from "./case.js";
import { data, markdownAt, outcomesOf, rows, rowsOf, scoresOf, textAt, variants, worstRow } from "./data.js";
import { byId, counted, element, formatNumber, outcomeSign } from "./elements.js";
import { isJudged, listedVariants } from "./filters.js";
import { visibleText } from "./markdown.js";
import { hasHit, searchedTexts, searchPatterns } from "./search.js";
import { excerpt, highlightHits } from "./text.js";

const PAGE_SIZE = 25;
const MAX_PRINTED_CASES = 2000;
const MAX_VARIANTS_WITH_TEXT = 4; // With more variants than this, the table shows only their outcomes.

// These lengths are in characters.
const CASE_EXCERPT_WIDTH = 110;
const OUTPUT_EXCERPT_WIDTH = 90;
const MAX_PREVIEW_LENGTH = 200;

/** Return the view's `page` setting for the case at this position in the list. The first page needs no setting. */
export function pageOf(position) {
  return position < PAGE_SIZE ? "" : String(Math.floor(position / PAGE_SIZE) + 1);
}

/** Return the text that stands for a variant's repeats: the output of the worst one, or why it has no output. */
function previewText(variantRows, { isOnPaper }) {
  const row = worstRow(variantRows);
  if (row === undefined) return "";
  const tree = markdownAt(rows.output[row]);
  if (tree && !isOnPaper) return visibleText(tree);
  return textAt(rows.output[row]) || textAt(rows.notes[row][0]);
}

/** Draw which scorer failed a variant, and why. The outputs alone may not tell, since agents often end alike. */
function drawFailureReason(variantRows, { isOnPaper }) {
  const row = worstRow(variantRows);
  if (row === undefined) return null;
  const failure = scoresOf(row).find(({ outcome }) => outcome === "failed");
  if (!failure) return null;
  const reason = isOnPaper ? failure.reason : failure.reason.slice(0, MAX_PREVIEW_LENGTH);
  return element("small", { className: "clamp" }, `${failure.scorer}: ${reason || failure.value}`);
}

/** Draw how many of a variant's repeats passed. */
function drawPassCount(variantRows, { isCompact }) {
  const judgedRows = variantRows.filter(isJudged);
  if (!data.repeated || !judgedRows.length) return null;
  const passed = judgedRows.filter((row) => rows.outcome[row] === "passed").length;
  const text = isCompact ? `${passed}/${judgedRows.length}` : `${passed} of ${judgedRows.length} passed`;
  return element("b", { className: "pass-count" }, text);
}

/** Draw a cell for each listed variant of a case. */
function drawVariantCells(testCase, view, layout) {
  const listed = listedVariants(view);
  const { patterns } = layout;
  const previews = listed.map((variant) => previewText(rowsOf(testCase, variant), layout));
  return listed.map((variant, column) => {
    const variantRows = rowsOf(testCase, variant);
    const text = previews[column];
    const signs = outcomesOf(variantRows).map(outcomeSign);
    const href = linkTo({ case: testCase.id, ...caseSettings(testCase, view, variant) });
    const link = element("a", { href, tabIndex: -1 }, signs);
    const passCount = drawPassCount(variantRows, layout);
    if (layout.isCompact) {
      link.title = `${variants[variant]}: ${text.slice(0, MAX_PREVIEW_LENGTH)}`;
      link.append(passCount ?? "");
    } else {
      const otherText = previews.find((preview) => preview && preview !== text) ?? text;
      const shownText = layout.isOnPaper ? text : excerpt(text, otherText, patterns, OUTPUT_EXCERPT_WIDTH);
      const output = element("span", { className: "clamp" }, shownText);
      link.append(element("div", {}, passCount, output, drawFailureReason(variantRows, layout)));
    }
    const cell = element("td", {}, link);
    cell.dataset.variant = variants[variant]; // A phone shows this in each cell, in place of the table's header.
    return cell;
  });
}

function drawExcerpt(tag, text, patterns, { isOnPaper }) {
  const nodes = isOnPaper ? highlightHits(text, patterns) : excerpt(text, text, patterns, CASE_EXCERPT_WIDTH);
  return element(tag, { className: "clamp" }, nodes);
}

/** Draw the cell that names a case. It has the case's main text, and its other fields on a second line. */
function drawCaseHeading(testCase, view, variantCells, layout) {
  const { patterns } = layout;
  const [mainText = "", ...otherTexts] = testCase.fields.map(textAt);
  const firstLine = drawExcerpt("span", mainText, patterns, layout);

  // If a search term is visible nowhere on this line of the table, the second line shows where it matched.
  const visibleTexts = [firstLine, ...variantCells].map((node) => node.textContent);
  const hiddenPatterns = patterns.filter((pattern) => !visibleTexts.some((text) => hasHit(text, [pattern])));
  let secondText = otherTexts.filter((text) => text && text !== testCase.label).join(" · ");
  if (hiddenPatterns.length) {
    const listedRows = listedVariants(view).flatMap((variant) => rowsOf(testCase, variant));
    const searched = [mainText, ...otherTexts, ...listedRows.flatMap(searchedTexts)];
    secondText = searched.find((text) => hasHit(text, hiddenPatterns)) ?? secondText;
  }
  const secondLine = drawExcerpt("small", secondText, hiddenPatterns.length ? hiddenPatterns : patterns, layout);

  const link = element(
    "a",
    { href: linkTo({ case: testCase.id, show: "", beside: "" }) },
    element("b", {}, testCase.label),
    element("div", {}, firstLine, secondLine),
  );
  return element("th", { scope: "row" }, link);
}

function drawCaseLine(testCase, view, layout) {
  const variantCells = drawVariantCells(testCase, view, layout);
  const line = element("tr", {}, drawCaseHeading(testCase, view, variantCells, layout), variantCells);
  line.dataset.position = testCase.position;
  return line;
}

function drawHeaderLine(listed) {
  const headings = listed.map((variant) => {
    const properties = { scope: "col", className: "variant", title: variants[variant] };
    return element("th", properties, element("span", {}, data.headings[variant]));
  });
  return element("tr", {}, element("th", { scope: "col" }, "Case"), headings);
}

/** Return the sentence under the table, as in "Cases 1 to 25 of 40, with 52 failed rows". */
function describePage({ cases, status }, start, pageLength) {
  if (!pageLength) return "No case matches";
  const range = `Cases ${formatNumber(start + 1)} to ${formatNumber(start + pageLength)} of ${formatNumber(cases.length)}`;
  if (!status.keepsRow) return range;
  const rowCount = cases.reduce((sum, testCase) => sum + testCase.rows.filter(status.keepsRow).length, 0);
  return rowCount > cases.length ? `${range}, with ${counted(rowCount, `${status.key} row`)}` : range;
}

function setPageButton(id, page, pageCount) {
  byId(id).disabled = page < 1 || page > pageCount;
  byId(id).onclick = () => changeView({ page: pageOf((page - 1) * PAGE_SIZE) });
}

function drawTable(someCases, view, isOnPaper) {
  const listed = listedVariants(view);
  const isCompact = listed.length > MAX_VARIANTS_WITH_TEXT;
  const layout = { isCompact, isOnPaper, patterns: searchPatterns(view.search) };
  const table = byId("case-table");
  table.classList.toggle("many", isCompact);
  table.tHead.replaceChildren(drawHeaderLine(listed));
  table.tBodies[0].replaceChildren(...someCases.map((testCase) => drawCaseLine(testCase, view, layout)));
}

/** Draw the selected cases for printing, without pages and with their texts whole. */
export function drawListForPaper(view, selection) {
  const printedCases = selection.cases.slice(0, MAX_PRINTED_CASES);
  drawTable(printedCases, view, true);
  const advice = printedCases.length < selection.cases.length ? ". To print the others, narrow the filters." : "";
  byId("count").textContent = describePage(selection, 0, printedCases.length) + advice;
}

/** Draw the page of the selected cases that the view asks for. */
export function drawList(view, selection) {
  const pageCount = Math.ceil(selection.cases.length / PAGE_SIZE);
  const requestedPage = Number.parseInt(view.page, 10) || 1;
  const page = Math.max(Math.min(requestedPage, pageCount), 1);
  const start = (page - 1) * PAGE_SIZE;
  const pageCases = selection.cases.slice(start, start + PAGE_SIZE);
  drawTable(pageCases, view, false);
  byId("case-table").parentElement.scrollTop = 0;
  byId("count").textContent = describePage(selection, start, pageCases.length);
  setPageButton("previous-page", page - 1, pageCount);
  setPageButton("next-page", page + 1, pageCount);
}
