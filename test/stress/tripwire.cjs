// Loaded in front of the real CLI, to tell the killer how far it has got. A step is a call that changes something outside
// the process. TRIPWIRE="7 hold" stops before the seventh; "7 go" announces it and carries on.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const net = require("node:net");

const [aim, manner] = (process.env.TRIPWIRE ?? "").split(" ");
const { writeSync } = fs;
const steps = [];
let inStep = false;

function watch(owner, name, { waits = false, when = (_args) => true } = {}) {
  const real = owner[name];
  owner[name] = function (...args) {
    if (inStep || !when(args)) return real.apply(this, args);
    steps.push({ waits, at: performance.now() });
    if (steps.length === Number(aim)) {
      writeSync(2, `tripwire reached ${name}\n`);
      if (manner === "hold") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
    }
    inStep = true;
    try {
      return real.apply(this, args);
    } finally {
      inStep = false;
    }
  };
}

for (const name of [
  "write",
  "writeFile",
  "fsync",
  "rename",
  "link",
  "symlink",
  "unlink",
  "mkdir",
  "rmdir",
  "truncate",
]) {
  watch(fs, `${name}Sync`);
}
watch(fs, "openSync", { when: ([, flags]) => /[wa]/.test(flags ?? "") });
// The first few programs only read, and a kill there is as harmless as one in Node's start-up.
watch(childProcess, "spawnSync", {
  waits: true,
  when: ([, args]) => steps.length > 0 || !args.some((arg) => /^(rev-parse|cat-file)$/.test(arg)),
});
watch(childProcess.ChildProcess.prototype, "spawn", { waits: true });
watch(net.Socket.prototype, "write", { waits: true });

process.on("exit", () => {
  const spans = steps.map(({ waits, at }, index) => (waits ? (steps[index + 1]?.at ?? performance.now()) - at : 0));
  writeSync(2, `tripwire spans ${JSON.stringify(spans.map(Math.ceil))}\n`);
});
