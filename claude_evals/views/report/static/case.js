// This module fills the dialog that shows one whole case: its fields, the choice of variants, and their replies.

import { changeView } from "./address.js";
import { allVariants, data, outcomes, outcomesOf, rowsOf, textAt, variants } from "./data.js";
import { byId, element, option, outcomeSign } from "./elements.js";
import { chosenVariants } from "./filters.js";
import { drawReplies } from "./replies.js";
import { highlightHits, searchPatterns } from "./text.js";

/** Choose two variants to show: one that needs attention, and if possible one whose outcome is different. */
function variantsWorthShowing(testCase, status, clickedVariant) {
  const contendersFirst = [...new Set([...data.contenders, ...allVariants])];
  const present = contendersFirst.filter((variant) => rowsOf(testCase, variant).length);
  const contenders = present.filter((variant) => data.contenders.includes(variant));
  const outcomesFor = (variant) => outcomesOf(rowsOf(testCase, variant));
  const worstOutcome = (variant) => outcomesFor(variant)[0];

  const first =
    clickedVariant ??
    present.find((variant) => outcomesFor(variant).includes(status)) ??
    contenders.find((variant) => ["failed", "error"].includes(worstOutcome(variant))) ??
    present[0];
  const second =
    contenders.find((variant) => worstOutcome(variant) !== worstOutcome(first)) ??
    contenders.find((variant) => variant !== first);
  return [first, second];
}

/** Return the settings of the view that opens a case. Variants that the reader chose for the list are kept. */
export function caseSettings(testCase, view, clickedVariant) {
  const chosen = chosenVariants(view);
  const [first, second] = chosen.length ? chosen : variantsWorthShowing(testCase, view.status, clickedVariant);
  return { case: testCase.id, show: variants[first], beside: variants[second] };
}

/** Draw the buttons and menus that choose which two variants the dialog shows. */
function drawVariantChoice(testCase, [first, second]) {
  const variantOutcomes = allVariants.map((variant) => outcomesOf(rowsOf(testCase, variant)));

  function showFirst(variant) {
    const beside = variant === second ? first : second; // Choosing the second variant swaps the two.
    changeView({ show: variants[variant], beside: variants[beside] });
  }

  function variantButton(variant) {
    const properties = {
      value: variant,
      title: variants[variant],
      ariaPressed: variant === first,
      tabIndex: -1,
      onclick: () => showFirst(variant),
    };
    return element("button", properties, variantOutcomes[variant].map(outcomeSign));
  }

  function variantOption(variant) {
    const symbols = variantOutcomes[variant].map((outcome) => outcomes[outcome].symbol).join("");
    return option(variant, `${symbols} ${data.headings[variant]}`);
  }

  byId("case-choice").hidden = variants.length < 2;
  byId("case-variants").replaceChildren(...(variants.length > 2 ? allVariants.map(variantButton) : []));

  const firstMenu = byId("show");
  firstMenu.replaceChildren(...allVariants.map(variantOption));
  firstMenu.value = first;
  firstMenu.onchange = () => showFirst(Number(firstMenu.value));

  const secondMenu = byId("beside");
  const otherVariants = allVariants.filter((variant) => variant !== first);
  secondMenu.replaceChildren(option("", "Compare with…"), ...otherVariants.map(variantOption));
  secondMenu.value = second ?? "";
  secondMenu.onchange = () => changeView({ show: variants[first], beside: variants[secondMenu.value] });
}

function drawFields(testCase, patterns) {
  const nodes = [];
  for (const [position, name] of data.fields.entries()) {
    const textIndex = testCase.fields[position];
    const repeatsTitle = name === "id" && textAt(textIndex) === testCase.label;
    if (textIndex === null || repeatsTitle) continue;
    nodes.push(element("dt", {}, name), element("dd", {}, highlightHits(textAt(textIndex), patterns)));
  }
  return nodes;
}

/** Draw a case in the dialog, and return the names of the variants that it shows. */
export function drawCase(testCase, view) {
  const { show, beside } = variants.includes(view.show) ? view : caseSettings(testCase, view);
  const shownVariants = chosenVariants({ variant: show, against: beside });
  const patterns = searchPatterns(view.search);
  byId("case-title").textContent = `Case ${testCase.label}`;
  byId("case-fields").replaceChildren(...drawFields(testCase, patterns));
  drawVariantChoice(testCase, shownVariants);
  byId("case-replies").replaceChildren(...drawReplies(testCase, shownVariants, patterns));
  return { show, beside };
}
