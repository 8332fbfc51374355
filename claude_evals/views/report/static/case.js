// This module fills the dialog that shows one whole case: its fields, the choice of variants, and their replies.

import { changeView } from "./address.js";
import { allVariants, data, outcomes, outcomesOf, rowsOf, textAt, variants } from "./data.js";
import { byId, element, option, outcomeSign } from "./elements.js";
import { chosenVariants, relevance } from "./filters.js";
import { drawThumbnail } from "./images.js";
import { drawReplies } from "./replies.js";
import { searchPatterns } from "./search.js";
import { highlightHits } from "./text.js";

/** Return the variants whose rows best show why the view lists a case, with the contenders first. */
function mostRelevantVariants(testCase, view) {
  const contendersFirst = [...new Set([...data.contenders, ...allVariants])];
  const present = contendersFirst.filter((variant) => rowsOf(testCase, variant).length);
  const relevances = present.map((variant) => relevance(testCase, variant, view));
  return present.filter((_, position) => relevances[position] === Math.max(...relevances));
}

/** Choose two variants to show: one that needs attention, and if possible one whose outcome is different. */
function variantsWorthShowing(testCase, view, clickedVariant) {
  const contenders = data.contenders.filter((variant) => rowsOf(testCase, variant).length);
  const worstOutcome = (variant) => outcomesOf(rowsOf(testCase, variant))[0];
  const wentWrong = (variant) => contenders.includes(variant) && ["failed", "error"].includes(worstOutcome(variant));

  const candidates = clickedVariant === undefined ? mostRelevantVariants(testCase, view) : [clickedVariant];
  const first = candidates.find(wentWrong) ?? candidates[0];
  const second =
    contenders.find((variant) => worstOutcome(variant) !== worstOutcome(first)) ??
    contenders.find((variant) => variant !== first);
  return [first, second];
}

/** Return the settings that choose a case's two variants. Variants that the reader chose for the list are kept. */
export function caseSettings(testCase, view, clickedVariant) {
  const chosen = chosenVariants(view);
  const [first, second] = chosen.length ? chosen : variantsWorthShowing(testCase, view, clickedVariant);
  return { show: variants[first], beside: variants[second] };
}

/** Return the settings for stepping to a case. The reader's two variants are kept, unless they hide why it is listed. */
export function stepSettings(testCase, view) {
  const relevantNames = mostRelevantVariants(testCase, view).map((variant) => variants[variant]);
  const keepsVariants = relevantNames.includes(view.show) || relevantNames.includes(view.beside);
  return keepsVariants ? { case: testCase.id } : { case: testCase.id, show: "", beside: "" };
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
    const images = fieldImages(testCase, name).map((source) => drawThumbnail(source, name));
    const content = images.length ? images : highlightHits(textAt(textIndex), patterns);
    nodes.push(element("dt", {}, name), element("dd", {}, content));
  }
  return nodes;
}

function fieldImages(testCase, name) {
  const pairs = data.caseImages[testCase.position] ?? [];
  return pairs
    .filter(([field]) => field === name)
    .map(([, index]) => textAt(index))
    .filter(Boolean);
}

/** Draw a case in the dialog. */
export function drawCase(testCase, view) {
  const { show, beside } = variants.includes(view.show) ? view : caseSettings(testCase, view);
  const shownVariants = chosenVariants({ variant: show, against: beside });
  const patterns = searchPatterns(view.search);
  const imagesShown = data.fields.flatMap((name) => fieldImages(testCase, name));
  byId("case-title").textContent = `Case ${testCase.label}`;
  byId("case-fields").replaceChildren(...drawFields(testCase, patterns));
  drawVariantChoice(testCase, shownVariants);
  byId("case-replies").replaceChildren(...drawReplies(testCase, shownVariants, patterns, imagesShown));
}
