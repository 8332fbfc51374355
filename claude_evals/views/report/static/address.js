// The view lives in the address alone, as in #cases?variant=terse&status=failed. Controls change the address, and
// the page is drawn from it. So every view has a link, and Back needs no code of its own.

const KEYS = {
  list: ["variant", "against", "status", "scorer", "by", "class", "expected", "answered", "search", "sort"],
  place: ["page", "case", "show", "beside"],
};

export const currentSection = () => location.hash.slice(1).split("?")[0];

export function currentView() {
  const query = new URLSearchParams(location.hash.match(/\?.*/)?.[0]);
  return Object.fromEntries([...KEYS.list, ...KEYS.place].map((key) => [key, query.get(key) ?? ""]));
}

/** Two views have the same key when they list the same cases in the same order. */
export const listKey = (view) => JSON.stringify(KEYS.list.map((key) => view[key]));

/** The link to the current view with some changes. */
export function linkTo(changes, section = "cases") {
  const settings = Object.entries({ ...currentView(), ...changes }).filter(([, value]) => value);
  return `#${section}${settings.length ? "?" : ""}${new URLSearchParams(settings)}`;
}

export function visit(link, { replace = false } = {}) {
  // The whole address is given because JupyterLab's viewer sets a base of its own.
  const address = location.href.split("#")[0] + link;
  if (link !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("visit"));
}

export const go = (changes, options) => visit(linkTo(changes), options);
