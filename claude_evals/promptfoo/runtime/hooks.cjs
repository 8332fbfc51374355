// Calls the JavaScript that a promptfoo project names. The embedded engine evaluates this file for `settle`
// and `invoke`. Node runs it as a worker, with the protocol that workers.ipynb describes.

const providers = new Map();

function commonModule(source, surroundings = {}) {
  const module = { exports: {} };
  const names = { module, exports: module.exports, ...surroundings };
  new Function(...Object.keys(names), source)(...Object.values(names));
  return module.exports;
}

// A provider is a class with callApi, an object with it, or that function alone.
function callable(found, { path, name, provider }) {
  if (provider && typeof found === "function" && (found.prototype?.callApi || /^class\b/.test(found))) {
    const key = JSON.stringify([path, name, provider]);
    if (!providers.has(key)) providers.set(key, new found(provider));
    found = providers.get(key);
  }
  return provider && found?.callApi ? found.callApi.bind(found) : found;
}

// A request without arguments asks only whether the function is there.
function invoke(module, request) {
  const main = module.default?.default ?? module.default ?? module;
  const found = callable(request.name ? (module[request.name] ?? main[request.name]) : main, request);
  if (typeof found === "function") return request.arguments ? found(...request.arguments) : null;
  if (request.arguments && found !== undefined) return found; // a file of tests may export the list itself
  const names = Object.keys({ ...module, ...main }).filter((key) => !["default", "module.exports"].includes(key));
  throw new Error(`it exports no function ${request.name || "as its default"}. It has: ${names.join(", ") || "nothing"}.`);
}

// The reply to a request, as JSON.
async function settle(work) {
  try {
    return JSON.stringify({ value: (await work()) ?? null });
  } catch (error) {
    return JSON.stringify({ error: String(error) });
  }
}

function serve() {
  const { readFileSync } = require("node:fs");
  const { createRequire } = require("node:module");
  const { dirname } = require("node:path");
  const { pathToFileURL } = require("node:url");
  const modules = new Map();

  async function load(path) {
    try {
      return await import(pathToFileURL(path));
    } catch (error) {
      // promptfoo also takes CommonJS in a package whose type is "module".
      if (!/is not defined in ES module scope/.test(error.message)) throw error;
      const surroundings = { require: createRequire(path), __filename: path, __dirname: dirname(path) };
      return commonModule(readFileSync(path, "utf8"), surroundings);
    }
  }

  async function run(number, request) {
    if (!modules.has(request.path)) modules.set(request.path, load(request.path));
    const module = await modules.get(request.path).catch((error) => {
      throw `cannot be imported: ${error}`;
    });
    const result = invoke(module, request);
    // The function has returned a promise, so this process can take the next request.
    if (result instanceof Promise) process.stdout.write(`\n\x1e${number} \n`);
    return result;
  }

  require("node:readline")
    .createInterface({ input: process.stdin })
    .on("line", async (line) => {
      const number = line.split(" ", 1)[0];
      const reply = await settle(() => run(number, JSON.parse(line.slice(number.length))));
      process.stdout.write(`\n\x1e${number} ${reply}\n`);
    })
    .on("close", () => process.exit());
}

if (typeof require === "function") {
  serve();
} else {
  globalThis.console = new Proxy({}, { get: () => () => {} });
  globalThis.structuredClone = (value) => JSON.parse(JSON.stringify(value));
}
