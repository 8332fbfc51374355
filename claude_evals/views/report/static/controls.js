// This module runs the controls above the list. Using a control changes the view, and the view sets every control.

import { changeView, currentView } from "./address.js";
import { data, rows, scores, variants } from "./data.js";
import { byId, element, formatNumber, option, replaceButtons } from "./elements.js";
import { chosenVariants, SORT_ORDERS } from "./filters.js";

const NO_CONFUSION_CELL = { expected: "", answered: "" };

/** Change the filters, and go back to the first page of the list. */
function changeFilters(changes, options) {
  changeView({ ...changes, page: "" }, options);
}

/** Fill a menu, or hide it if it has no options. `changesFor` turns the chosen value into changes to the view. */
function setUpMenu(id, options, changesFor) {
  const menu = byId(id);
  menu.append(...options);
  menu.hidden = !options.length;
  menu.addEventListener("change", () => changeFilters(changesFor(menu.value)));
}

function variantOptions() {
  if (variants.length < 2) return [];
  return variants.map((name, variant) => option(name, data.headings[variant]));
}

function scorerOptions() {
  const failingScorers = new Set(scores.filter(({ outcome }) => outcome === "failed").map(({ scorer }) => scorer));
  return [...failingScorers].map((scorer) => option(scorer, `Failed by ${scorer}`));
}

function classOptions() {
  return data.groups.map(({ column, names }) => {
    const options = names.toSorted().map((name) => option(JSON.stringify([column, name]), name));
    return element("optgroup", { label: column }, options);
  });
}

/** An order is offered only if some row has a value for it. */
function sortOptions() {
  return Object.entries(SORT_ORDERS)
    .filter(([, { rowValue }]) => rows.case.some((_, row) => rowValue(row)))
    .map(([key, { name }]) => option(key, name));
}

export function setUpControls() {
  setUpMenu("variant", variantOptions(), (variant) => {
    const { against } = currentView();
    const canStillCompare = variant && variant !== against;
    return { ...NO_CONFUSION_CELL, variant, against: canStillCompare ? against : "" };
  });
  setUpMenu("against", variantOptions(), (against) => ({ against, status: against ? "disagree" : "" }));
  setUpMenu("scorer", scorerOptions(), (scorer) => ({ scorer }));
  setUpMenu("class", classOptions(), (choice) => {
    const [column, name] = choice ? JSON.parse(choice) : [];
    return { by: column, class: name };
  });
  setUpMenu("sort", sortOptions(), (sort) => ({ sort }));

  byId("search").addEventListener("input", ({ target }) => {
    // A search adds one entry to the browser's history, however many keys it takes.
    const continuesSearch = Boolean(currentView().search && target.value);
    changeFilters({ search: target.value }, { replace: continuesSearch });
  });
  byId("cell").addEventListener("click", () => changeFilters(NO_CONFUSION_CELL));
}

/** Select a value in a menu, or the first option if the menu does not have that value. */
function selectValue(id, value) {
  const menu = byId(id);
  menu.value = value;
  if (menu.selectedIndex < 0) menu.selectedIndex = 0;
}

function statusButton({ key, name, cases }, isPressed) {
  const properties = { value: key, ariaPressed: isPressed, onclick: () => changeFilters({ status: key }) };
  return element("button", properties, name, element("small", {}, formatNumber(cases.length)));
}

/** Make every control show the view. */
export function drawControls(view, selection) {
  const [first, second] = chosenVariants(view);
  selectValue("variant", variants[first]);
  selectValue("against", variants[second]);
  selectValue("scorer", view.scorer);
  selectValue("class", JSON.stringify([view.by, view.class]));
  selectValue("sort", view.sort);

  byId("against").disabled = first === undefined;
  for (const choice of byId("against").options) {
    choice.disabled = choice.value === variants[first];
  }
  // Setting the value would move the cursor, so we leave it alone while the reader types.
  if (byId("search").value !== view.search) byId("search").value = view.search;

  byId("cell").hidden = !view.expected;
  byId("cell").textContent = `${view.expected}, answered as ${view.answered} ✕`;
  const buttons = selection.statuses.map((status) => statusButton(status, status === selection.status));
  replaceButtons(byId("statuses"), buttons);
  const { meaning } = selection.status;
  byId("meaning").textContent = meaning ? `These are the cases in which ${meaning}.` : "";
}
