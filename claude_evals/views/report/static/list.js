// This module draws the table of cases, one page at a time.

import { changeView, linkTo } from "./address.js";
import { caseSettings } from "./case.js";
import { data, outcomesOf, rows, rowsOf, scoresOf, textAt, variants, worstRow } from "./data.js";
import { byId, counted, element, formatNumber, outcomeSign } from "./elements.js";
import { listedVariants, searchedTexts } from "./filters.js";
import { excerpt, hasHit, searchPatterns } from "./text.js";

const PAGE_SIZE = 25;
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
function previewText(variantRows) {
  const row = worstRow(variantRows);
  if (row === undefined) return "";
  return textAt(rows.output[row]) || textAt(rows.notes[row][0]);
}

/** Draw which scorer failed a variant, and why. The outputs alone may not tell, since agents often end alike. */
function drawFailureReason(variantRows) {
  const row = worstRow(variantRows);
  if (row === undefined) return null;
  const failure = scoresOf(row).find(({ outcome }) => outcome === "failed");
  if (!failure) return null;
  const explanation = failure.reason.slice(0, MAX_PREVIEW_LENGTH) || failure.value;
  return element("small", { className: "clamp" }, `${failure.scorer}: ${explanation}`);
}

/** Draw a cell for each listed variant of a case. */
function drawVariantCells(testCase, view, isCompact) {
  const listed = listedVariants(view);
  const patterns = searchPatterns(view.search);
  const previews = listed.map((variant) => previewText(rowsOf(testCase, variant)));
  return listed.map((variant, column) => {
    const variantRows = rowsOf(testCase, variant);
    const text = previews[column];
    const signs = outcomesOf(variantRows).map(outcomeSign);
    const link = element("a", { href: linkTo(caseSettings(testCase, view, variant)), tabIndex: -1 }, signs);
    if (isCompact) {
      link.title = `${variants[variant]}: ${text.slice(0, MAX_PREVIEW_LENGTH)}`;
    } else {
      const otherText = previews.find((preview) => preview && preview !== text) ?? text;
      const output = element("span", { className: "clamp" }, excerpt(text, otherText, patterns, OUTPUT_EXCERPT_WIDTH));
      link.append(element("div", {}, output, drawFailureReason(variantRows)));
    }
    return element("td", {}, link);
  });
}

function drawExcerpt(tag, text, patterns) {
  return element(tag, { className: "clamp" }, excerpt(text, text, patterns, CASE_EXCERPT_WIDTH));
}

/** Draw the cell that names a case. It has the case's main text, and its other fields on a second line. */
function drawCaseHeading(testCase, view, variantCells) {
  const patterns = searchPatterns(view.search);
  const [mainText = "", ...otherTexts] = testCase.fields.map(textAt);
  const firstLine = drawExcerpt("span", mainText, patterns);

  // If a search term is visible nowhere on this line of the table, the second line shows where it matched.
  const visibleTexts = [firstLine, ...variantCells].map((node) => node.textContent);
  const hiddenPatterns = patterns.filter((pattern) => !visibleTexts.some((text) => hasHit(text, [pattern])));
  let secondText = otherTexts.filter((text) => text && text !== testCase.label).join(" · ");
  if (hiddenPatterns.length) {
    const searched = searchedTexts(testCase, listedVariants(view)).map(textAt);
    secondText = searched.find((text) => hasHit(text, hiddenPatterns)) ?? secondText;
  }
  const secondLine = drawExcerpt("small", secondText, hiddenPatterns.length ? hiddenPatterns : patterns);

  const link = element(
    "a",
    { href: linkTo(caseSettings(testCase, view)) },
    element("b", {}, testCase.label),
    element("div", {}, firstLine, secondLine),
  );
  return element("th", { scope: "row" }, link);
}

function drawCaseLine(testCase, view, isCompact) {
  const variantCells = drawVariantCells(testCase, view, isCompact);
  const line = element("tr", {}, drawCaseHeading(testCase, view, variantCells), variantCells);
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

/** Draw the page of the selected cases that the view asks for. */
export function drawList(view, selection) {
  const pageCount = Math.ceil(selection.cases.length / PAGE_SIZE);
  const requestedPage = Number.parseInt(view.page, 10) || 1;
  const page = Math.max(Math.min(requestedPage, pageCount), 1);
  const start = (page - 1) * PAGE_SIZE;
  const pageCases = selection.cases.slice(start, start + PAGE_SIZE);
  const listed = listedVariants(view);
  const isCompact = listed.length > MAX_VARIANTS_WITH_TEXT;

  const table = byId("case-table");
  table.classList.toggle("many", isCompact);
  table.tHead.replaceChildren(drawHeaderLine(listed));
  table.tBodies[0].replaceChildren(...pageCases.map((testCase) => drawCaseLine(testCase, view, isCompact)));
  table.parentElement.scrollTop = 0;
  byId("count").textContent = describePage(selection, start, pageCases.length);
  setPageButton("previous-page", page - 1, pageCount);
  setPageButton("next-page", page + 1, pageCount);
}
