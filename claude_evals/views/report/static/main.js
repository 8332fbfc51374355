// This module starts the page, and draws it again whenever its address changes.

import { changeView, currentSection, currentView, linkTo, listKey, visit } from "./address.js";
import { drawCase } from "./case.js";
import { drawControls, setUpControls } from "./controls.js";
import { cases } from "./data.js";
import { byId, formatNumber } from "./elements.js";
import { selectCases } from "./filters.js";
import { drawList, pageOf } from "./list.js";

const PAPER_WIDTH = 680; // This many pixels fit between the margins of A4 or Letter paper.
const ARROW_KEY_BUTTONS = { ArrowLeft: "previous-case", ArrowRight: "next-case" };

const dialog = byId("case");

// We remember what is on the screen, so that only the parts that changed are drawn again.
const onScreen = { listKey: null, page: null, selection: null, openCase: null };

// Drawing

function openCase(testCase, view) {
  const shownVariants = drawCase(testCase, view);
  const listedCases = onScreen.selection.cases;
  const position = listedCases.indexOf(testCase);
  const isListed = position >= 0; // A link can open a case that the filters leave out.
  byId("case-place").textContent = isListed
    ? `${formatNumber(position + 1)} of ${formatNumber(listedCases.length)}`
    : "";

  function setCaseButton(id, target) {
    byId(id).disabled = !isListed || !listedCases[target];
    byId(id).onclick = () => changeView({ ...shownVariants, case: listedCases[target].id, page: pageOf(target) });
  }
  setCaseButton("previous-case", position - 1);
  setCaseButton("next-case", position + 1);

  if (!dialog.open) {
    dialog.showModal();
    byId("case-body").focus(); // This lets the keys that scroll work at once.
  }
  if (testCase !== onScreen.openCase) byId("case-body").scrollTop = 0;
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
  if (buttonId && dialog.open && !hasModifier && event.target.tagName !== "SELECT") byId(buttonId).click();
}

/** Paper cannot scroll, so a table that is too wide for it is printed smaller. */
function fitTablesToPaper() {
  for (const table of document.querySelectorAll("table")) {
    table.classList.add("measured");
    table.style.setProperty("--paper-zoom", Math.min(PAPER_WIDTH / table.offsetWidth, 1));
    table.classList.remove("measured");
  }
}

// Starting the page

setUpControls();
byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", closeOnBackdropClick);
dialog.addEventListener("close", removeCaseFromAddress);
addEventListener("click", followLink);
addEventListener("keydown", stepWithArrowKeys);
addEventListener("beforeprint", fitTablesToPaper);
for (const eventName of ["visit", "popstate", "pageshow"]) {
  addEventListener(eventName, drawPage);
}
drawPage();

// After a reload or Back, the browser restores the scroll position by itself.
const isFirstVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (isFirstVisit) scrollToSection();
