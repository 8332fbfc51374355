// This module draws an image small, so that the reply stays on the screen, and enlarges it on a click.

import { byId, element } from "./elements.js";

function enlarge(image) {
  byId("enlarged").replaceChildren(element("img", { src: image.src, alt: image.alt, className: image.className }));
  byId("viewer").showModal();
}

export function drawThumbnail(source, title) {
  const image = element("img", { src: source, alt: title, className: "picture" });
  return element("button", { className: "thumbnail", title: "Enlarge", onclick: () => enlarge(image) }, image);
}

export function setUpImages() {
  byId("viewer").addEventListener("click", () => byId("viewer").close());
}
