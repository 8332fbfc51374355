// The controls above the list. Each changes the address, and is set from it.

import { currentView, go } from "./address.js";
import { data, rows, variants } from "./data.js";
import { byId, count, element, option, replaceButtons } from "./elements.js";
import { chosenVariants, ORDERS } from "./filters.js";

const narrow = (changes, options) => go({ ...changes, page: "" }, options);
const ANY_CELL = { expected: "", answered: "" };

function fill(id, options, onChoice) {
  byId(id).append(...options);
  byId(id).hidden = !options.length;
  byId(id).onchange = ({ target }) => narrow(onChoice(target.value));
}

export function setUpControls() {
  const names = () => (variants.length > 1 ? variants.map((name, place) => option(name, data.headings[place])) : []);
  const scorers = new Set(data.findings.filter(([, outcome]) => outcome === "failed").map(([scorer]) => scorer));
  const classes = ({ column, names }) =>
    element(
      "optgroup",
      { label: column },
      names.toSorted().map((name) => option(JSON.stringify([column, name]), name)),
    );
  const orders = Object.entries(ORDERS).filter(([, [, value]]) => rows.case.some((_, row) => value(row)));
  fill("variant", names(), (variant) => ({
    ...ANY_CELL,
    variant,
    ...((!variant || variant === currentView().against) && { against: "" }),
  }));
  fill("against", names(), (against) => ({ against, status: against && "disagree" }));
  fill(
    "scorer",
    [...scorers].map((scorer) => option(scorer, `Failed by ${scorer}`)),
    (scorer) => ({ scorer }),
  );
  fill("class", data.groups.map(classes), (choice) => {
    const [by, name] = choice ? JSON.parse(choice) : [];
    return { by, class: name };
  });
  fill(
    "sort",
    orders.map(([key, [name]]) => option(key, name)),
    (sort) => ({ sort }),
  );
  // One search is one step of the history, however many keys it takes.
  byId("search").oninput = ({ target }) =>
    narrow({ search: target.value }, { replace: Boolean(currentView().search && target.value) });
  byId("cell").onclick = () => narrow(ANY_CELL);
}

function choose(id, value) {
  byId(id).value = value;
  byId(id).selectedIndex = Math.max(byId(id).selectedIndex, 0);
}

export function drawControls(view, found) {
  const [first, second] = chosenVariants(view);
  choose("variant", variants[first]);
  choose("against", variants[second]);
  choose("scorer", view.scorer);
  choose("class", JSON.stringify([view.by, view.class]));
  choose("sort", view.sort);
  byId("against").disabled = first === undefined;
  for (const choice of byId("against").options) choice.disabled = choice.value === variants[first];
  if (byId("search").value !== view.search) byId("search").value = view.search;
  byId("cell").hidden = !view.expected;
  byId("cell").textContent = `${view.expected}, answered as ${view.answered} ✕`;
  const button = ({ key, name, items }) =>
    element(
      "button",
      { value: key, ariaPressed: key === found.status.key, onclick: () => narrow({ status: key }) },
      name,
      element("small", {}, count(items.length)),
    );
  replaceButtons(byId("statuses"), found.offers.map(button));
}
