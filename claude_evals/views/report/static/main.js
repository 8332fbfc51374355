// This module starts the page, and draws it again whenever its address changes.

import { changeView, currentSection, currentView, linkTo, listKey, noteNewAddress, visit } from "./address.js";
import { drawCase, stepSettings } from "./case.js";
import { drawControls, setUpControls } from "./controls.js";
import { cases } from "./data.js";
import { byId, formatNumber } from "./elements.js";
import { hasStatus, selectCases } from "./filters.js";
import { setUpImages } from "./images.js";
import { drawLinkProblems } from "./links.js";
import { drawList, drawListForPaper, pageOf } from "./list.js";
import { fitToPaper, restoreFolds } from "./print.js";

const ARROW_KEY_BUTTONS = { ArrowLeft: "previous-case", ArrowRight: "next-case" };

const dialog = byId("case");

// We remember what is on the screen, so that only the parts that changed are drawn again.
const onScreen = { listKey: null, page: null, selection: null, openCase: null };

// Drawing

/** Scroll a case to why it is listed: the first hit of the search, or else the first row with the chosen status. */
function scrollToReason(view) {
  byId("case-body").scrollTop = 0;
  const hit = [...dialog.querySelectorAll(".hit")].find((mark) => !mark.closest(".excerpt"));
  const card = [...dialog.querySelectorAll("article")].find(({ dataset }) => hasStatus(dataset.row, view.status));
  const reason = hit ?? card?.querySelector(".scores");
  reason?.scrollIntoView({ block: "nearest" });
}

function openCase(testCase, view) {
  drawCase(testCase, view);
  const listedCases = onScreen.selection.cases;
  const position = listedCases.indexOf(testCase);
  const isListed = position >= 0; // A link can open a case that the filters leave out.
  byId("case-place").textContent = isListed
    ? `${formatNumber(position + 1)} of ${formatNumber(listedCases.length)}`
    : "";

  function setCaseButton(id, target) {
    byId(id).disabled = !isListed || !listedCases[target];
    byId(id).onclick = () => changeView({ ...stepSettings(listedCases[target], view), page: pageOf(target) });
  }
  setCaseButton("previous-case", position - 1);
  setCaseButton("next-case", position + 1);

  if (!dialog.open) {
    dialog.showModal();
    byId("case-body").focus(); // This lets the keys that scroll work at once.
  }
  if (testCase !== onScreen.openCase) scrollToReason(view);
}

function drawDialog(view) {
  const testCase = view.case ? cases.find(({ id }) => id === view.case) : undefined;
  if (testCase) {
    openCase(testCase, view);
  } else if (onScreen.openCase) {
    dialog.close();
    document.querySelector(`tr[data-position="${onScreen.openCase.position}"] a`)?.focus();
  }
  onScreen.openCase = testCase;
}

function drawPage() {
  const view = currentView();
  const listChanged = listKey(view) !== onScreen.listKey;
  if (listChanged) onScreen.selection = selectCases(view);
  drawControls(view, onScreen.selection);
  if (listChanged || view.page !== onScreen.page) drawList(view, onScreen.selection);
  onScreen.listKey = listKey(view);
  onScreen.page = view.page;

  // The links to the sections carry the view with them, so that following one keeps the filters.
  for (const link of document.querySelectorAll("nav a")) {
    link.href = linkTo({}, link.dataset.section);
  }
  drawLinkProblems(view);
  drawDialog(view);
}

// Events

function scrollToSection() {
  const section = document.querySelector(`section[id="${CSS.escape(currentSection())}"]`);
  section?.scrollIntoView();
  if (!dialog.open) section?.focus({ preventScroll: true });
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || opensElsewhere) return;
  event.preventDefault();
  visit(link.getAttribute("href"));
  if (!dialog.open) scrollToSection();
}

/** A click on the backdrop around the dialog has the dialog itself as its target. */
function closeOnBackdropClick(event) {
  if (event.target === dialog) dialog.close();
}

function removeCaseFromAddress() {
  if (onScreen.openCase && !dialog.open) changeView({ case: "", show: "", beside: "" });
}

function stepWithArrowKeys(event) {
  const buttonId = ARROW_KEY_BUTTONS[event.key];
  const hasModifier = event.altKey || event.metaKey || event.shiftKey;
  const isOnCase = dialog.open && !byId("viewer").open && event.target.tagName !== "SELECT";
  if (buttonId && isOnCase && !hasModifier) byId(buttonId).click();
}

/** After a reload or Back, the browser restores the scroll position by itself. */
function followAddress() {
  drawPage();
  if (noteNewAddress()) scrollToSection();
}

function prepareForPaper() {
  if (!dialog.open) drawListForPaper(currentView(), onScreen.selection);
  fitToPaper();
}

function returnToScreen() {
  restoreFolds();
  drawList(currentView(), onScreen.selection);
}

// Starting the page

setUpControls();
setUpImages();
byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", closeOnBackdropClick);
dialog.addEventListener("close", removeCaseFromAddress);
addEventListener("click", followLink);
addEventListener("keydown", stepWithArrowKeys);
addEventListener("beforeprint", prepareForPaper);
addEventListener("afterprint", returnToScreen);
addEventListener("visit", drawPage);
addEventListener("pageshow", drawPage);
addEventListener("popstate", followAddress);
followAddress();
