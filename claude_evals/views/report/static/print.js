// This module prepares the page for paper, where nothing can scroll, fold or turn to a next page of cases.

const PAPER_WIDTH = 680; // This many pixels fit between the margins of A4 or Letter paper.

let openedForPaper = [];

/** Open every fold, and print a table smaller if it is too wide. */
export function fitToPaper() {
  openedForPaper.push(...document.querySelectorAll("details:not([open])"));
  for (const fold of openedForPaper) fold.open = true;
  for (const table of document.querySelectorAll(".scroll > table")) {
    table.classList.add("measured");
    table.style.setProperty("--paper-zoom", Math.min(PAPER_WIDTH / table.offsetWidth, 1));
    table.classList.remove("measured");
  }
}

export function restoreFolds() {
  for (const fold of openedForPaper) fold.open = false;
  openedForPaper = [];
}
