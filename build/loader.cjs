// The entry point of the built CLI. It runs each bundle with the bytecode that the build stored beside it, since
// compiling what a command needs would take as long as Node's own start.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

if (require.main === module) start(__dirname, JSON.parse("BUNDLES"));
else module.exports = { start, bytecodePath };

/** `bundles` has the file of each entry point and library. The result fills up as they are loaded. */
function start(folder, bundles) {
  const loaded = new Map();
  const load = (name) => {
    if (!bundles[name]) return require(name);
    if (!loaded.has(name)) {
      const filename = `${folder}/${bundles[name]}`;
      // V8 compiles from the source whatever the bytecode lacks, and all of it if it rejects the bytecode.
      const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: storedBytecode(filename) });
      loaded.set(name, { filename, script, exports: {} });
      script.runInThisContext()(loaded.get(name), load, folder);
    }
    return loaded.get(name).exports;
  };
  const [command, verb] = process.argv.slice(process.argv[2] === "-C" ? 4 : 2);
  if (command === "hook" && verb === "event") load("hook");
  else load(command === "watchdog" || command === "nudge" ? "idle" : "cli");
  return loaded;
}

/** V8 checks its own version, but not the patches that a release of Node adds to it. */
function bytecodePath(bundle) {
  return `${bundle}.${process.version}-${process.arch}.bin`;
}

function storedBytecode(bundle) {
  try {
    return readFileSync(bytecodePath(bundle));
  } catch {
    return undefined;
  }
}
