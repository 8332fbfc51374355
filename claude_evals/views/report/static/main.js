// Draw the page from its address, whenever that changes.

import { currentSection, currentView, go, linkTo, listKey, visit } from "./address.js";
import { drawCase } from "./case.js";
import { drawControls, setUpControls } from "./controls.js";
import { cases } from "./data.js";
import { byId, count } from "./elements.js";
import { findCases } from "./filters.js";
import { drawList, pageOf } from "./list.js";

const PAPER_WIDTH = 680; // pixels, between the margins of A4 or Letter
const dialog = byId("case");
const drawn = { key: null, page: null, found: null, item: null };

function drawDialog(view) {
  const item = view.case ? cases.find(({ id }) => id === view.case) : undefined;
  if (item) {
    const sides = drawCase(item, view);
    const { items } = drawn.found;
    const place = items.indexOf(item);
    byId("case-place").textContent = place < 0 ? "" : `${count(place + 1)} of ${count(items.length)}`;
    for (const [id, other] of [
      ["previous-case", place - 1],
      ["next-case", place + 1],
    ]) {
      byId(id).disabled = place < 0 || !items[other];
      byId(id).onclick = () => go({ ...sides, case: items[other].id, page: pageOf(other) });
    }
    if (!dialog.open) {
      dialog.showModal();
      byId("case-body").focus(); // so that the keys that scroll work at once
    }
    if (item !== drawn.item) byId("case-body").scrollTop = 0;
  } else if (drawn.item) {
    dialog.close();
    document.querySelector(`tr[data-position="${drawn.item.position}"] a`)?.focus();
  }
  drawn.item = item;
}

function draw() {
  const view = currentView();
  const key = listKey(view);
  if (key !== drawn.key) drawn.found = findCases(view);
  drawControls(view, drawn.found);
  if (key !== drawn.key || view.page !== drawn.page) drawList(view, drawn.found);
  Object.assign(drawn, { key, page: view.page });
  for (const link of document.querySelectorAll("nav a")) link.href = linkTo({}, link.dataset.section);
  drawDialog(view);
}

function enterSection() {
  const section = document.querySelector(`section[id="${CSS.escape(currentSection())}"]`);
  section?.scrollIntoView();
  if (!dialog.open) section?.focus({ preventScroll: true });
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(link.getAttribute("href"));
  if (!dialog.open) enterSection();
}

const closeCase = () => drawn.item && !dialog.open && go({ case: "", show: "", beside: "" });

function turnCase({ key, target, altKey, metaKey, shiftKey }) {
  const id = { ArrowLeft: "previous-case", ArrowRight: "next-case" }[key];
  if (id && dialog.open && !(altKey || metaKey || shiftKey) && target.tagName !== "SELECT") byId(id).click();
}

// Paper cannot scroll, so a table that is too wide for it is printed smaller.
function fitTablesToPaper() {
  for (const table of document.querySelectorAll("table")) {
    table.classList.add("measured");
    table.style.setProperty("--paper-zoom", Math.min(PAPER_WIDTH / table.offsetWidth, 1));
    table.classList.remove("measured");
  }
}

setUpControls();
byId("close").onclick = () => dialog.close();
dialog.onclick = ({ target }) => target === dialog && dialog.close(); // a click on the backdrop
dialog.onclose = closeCase;
addEventListener("click", followLink);
addEventListener("keydown", turnCase);
addEventListener("beforeprint", fitTablesToPaper);
for (const event of ["visit", "popstate", "pageshow"]) addEventListener(event, draw);
draw();
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") enterSection();
