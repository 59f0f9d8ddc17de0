// Preloaded into Node. Serves a script and its modules from the copies in `saved/`, under their
// original file names, and defines CodinGame's readline(), print() and printErr().

const fs = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");
/** @type {any} The hooks below are missing from Node's type declarations. */
const Module = require("module");

const saved = fs.realpathSync(path.join(__dirname, "saved"));
/** @param {string} file */
const copyOf = (file) => path.join(saved, file.slice(path.parse(file).root.length));

/** The copy of `file` if there is one, and otherwise `file`. @param {any} file */
function kept(file) {
  const name = file instanceof URL ? fileURLToPath(file) : file;
  const isKept = typeof name === "string" && path.isAbsolute(name) && fs.existsSync(copyOf(name));
  return isKept ? copyOf(name) : file;
}

// Node's loaders read through these two functions, until the version that has hooks.
for (const [owner, name] of /** @type {[any, string][]} */ ([[fs, "readFileSync"], [fs.promises, "readFile"]])) {
  const read = owner[name];
  owner[name] = (/** @type {any} */ file, /** @type {any} */ options) => read(kept(file), options);
}
Module.registerHooks?.({
  load(/** @type {string} */ url, /** @type {any} */ context, /** @type {Function} */ next) {
    const loaded = next(url, context);
    const isModule = url.startsWith("file:") && loaded.format === "module";
    return isModule ? { ...loaded, source: fs.readFileSync(new URL(url)) } : loaded;
  },
});

// Finds a file that was deleted during the run.
const realpath = fs.realpathSync;
const keptRealpath = (/** @type {any} */ file, /** @type {any} */ how) => (kept(file) === file ? realpath(file, how) : file);
Object.assign(fs, { realpathSync: Object.assign(keptRealpath, realpath) });
const findPath = Module._findPath;
Module._findPath = (/** @type {string} */ request, /** @type {string[]?} */ folders, /** @type {any[]} */ ...rest) => {
  const found = findPath(request, folders, ...rest);
  if (found) return found;
  const file = path.resolve(folders?.[0] ?? "", request);
  const copy = findPath(copyOf(file), null);
  return copy && path.join(path.parse(file).root, path.relative(saved, copy));
};

// DOMjudge sets the variable. AtCoder passes the argument, which would confuse a script that does not expect it.
process.env.ONLINE_JUDGE = "1";
const script = process.argv.length === 2 && Module._findPath(process.argv[1], null);
if (script && fs.readFileSync(script).includes("ONLINE_JUDGE")) process.argv.push("ONLINE_JUDGE");

let unread = Buffer.alloc(0);

/** The next line of stdin without its ending, or null after the last. */
function readline() {
  while (!unread.includes(10)) {
    const chunk = Buffer.allocUnsafe(Math.max(1 << 16, unread.length));
    let count = 0;
    try {
      count = fs.readSync(0, chunk);
    } catch (/** @type {any} */ error) {
      if (error.code === "EAGAIN") {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        continue;
      }
      if (error.code !== "EOF") throw error;
    }
    if (count === 0) break;
    unread = Buffer.concat([unread, chunk.subarray(0, count)]);
  }
  const line = unread.subarray(0, unread.indexOf(10) + 1 || unread.length);
  unread = unread.subarray(line.length);
  return line.length > 0 ? line.toString().replace(/\r?\n$/, "") : null;
}

Object.assign(globalThis, { readline, print: console.log, printErr: console.error });
