// This module keeps the page's state in its address, as in #cases?variant=terse&status=failed.
//
// That state is called the view. A control only changes the address, and the page is then drawn from the address.
// Every view therefore has a link, and the browser's Back button works without any code of ours.

// These settings choose which cases are listed, and in what order.
const LIST_SETTINGS = [
  "variant",
  "against",
  "status",
  "scorer",
  "by",
  "class",
  "expected",
  "answered",
  "search",
  "sort",
];

// These settings choose the page of the list, the case that is open, and the two variants that the case shows.
const POSITION_SETTINGS = ["page", "case", "show", "beside"];

// Each entry of the browser's history that the page has drawn has this state.
const VISITED = "visited";

/** Return whether the address is new, as when it was typed or pasted, and remember that it no longer is. */
export function noteNewAddress() {
  if (history.state === VISITED) return false;
  history.replaceState(VISITED, "", location.href);
  return true;
}

/** Return the id of the section that the address names. */
export function currentSection() {
  return location.hash.slice(1).split("?")[0];
}

// A page of the list has a hundred links, and each needs the view. So we read each address only once.
const lastRead = { hash: null, view: null };

/** Return every setting of the view. A setting that the address does not mention is an empty string. */
export function currentView() {
  const { hash } = location;
  if (hash !== lastRead.hash) {
    const query = new URLSearchParams(hash.match(/\?.*/)?.[0]);
    const names = [...LIST_SETTINGS, ...POSITION_SETTINGS];
    lastRead.view = Object.fromEntries(names.map((name) => [name, query.get(name) ?? ""]));
    lastRead.hash = hash;
  }
  return lastRead.view;
}

/** Return a key that two views share if they list the same cases in the same order. */
export function listKey(view) {
  return JSON.stringify(LIST_SETTINGS.map((name) => view[name]));
}

/** Return the link to the current view with some of its settings changed. */
export function linkTo(changes, section = "cases") {
  const settings = Object.entries({ ...currentView(), ...changes }).filter(([, value]) => value);
  if (!settings.length) return `#${section}`;
  return `#${section}?${new URLSearchParams(settings)}`;
}

/** Go to a link within the page. With `replace`, the browser's history gets no new entry. */
export function visit(link, { replace = false } = {}) {
  if (link !== location.hash) {
    // We pass the whole address, because JupyterLab's viewer sets a base address of its own.
    const address = location.href.split("#")[0] + link;
    if (replace) history.replaceState(VISITED, "", address);
    else history.pushState(VISITED, "", address);
  }
  dispatchEvent(new Event("visit"));
}

/** Change some settings of the view, which redraws the page. */
export function changeView(changes, options) {
  visit(linkTo(changes), options);
}
