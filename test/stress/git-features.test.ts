// A bot that keeps logs/ in the tree, in checkouts that use git's common features.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clockedBot } from "../support/clocked-bot.ts";

const LOCAL = ["-c", "protocol.file.allow=always"];

/** A bot that has handled the item `old`, and has pushed everything. */
async function pushedBot(objectFormat = "sha1") {
  const bot = clockedBot();
  bot.write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  rmSync(bot.path(".git"), { recursive: true });
  const init = ["init", "-q", "-b", "main", `--object-format=${objectFormat}`];
  bot.git(...init);
  bot.git(...init, "--bare", "../remote.git");
  bot.git("-C", "../remote.git", "config", "uploadpack.allowFilter", "true");
  bot.git("remote", "add", "origin", `file://${bot.scratch}/remote.git`);
  bot.write("app/code", "one\n");
  bot.git("add", ".");
  bot.git("commit", "-qm", "Start");
  bot.feed({ key: "old" });
  await bot.begin();
  await bot.end();
  return bot;
}

function clone(bot, ...flags) {
  bot.git("clone", "-q", ...flags, `file://${bot.scratch}/remote.git`, "../clone");
  return join(bot.scratch, "clone");
}

function sparse(bot, ...args) {
  const root = clone(bot, "--filter=blob:none", "--no-checkout");
  bot.git("-C", root, "sparse-checkout", "set", ...args);
  bot.git("-C", root, "checkout", "-q", "main");
  return root;
}

function addSubmodule(bot) {
  bot.git(...LOCAL, "submodule", "add", "-q", "../remote.git", "library");
  bot.git("commit", "-qm", "Add a library");
  bot.git("-C", "library", "commit", "-q", "--allow-empty", "-m", "Ahead");
}

/** Each sets a feature up, and gives the checkout to run in if that is a new one. */
const FEATURES = {
  "a submodule that is ahead": addSubmodule,
  "a bot that is itself a submodule": (bot) => {
    bot.git("init", "-q", "../outer");
    bot.git("-C", "../outer", ...LOCAL, "submodule", "add", "-q", `file://${bot.scratch}/remote.git`, "bot");
    bot.write("../outer/feed", bot.read("../feed"));
    return join(bot.scratch, "outer/bot");
  },
  "a sparse checkout without logs/": (bot) => sparse(bot, "--cone", "opsbot.d"),
  "a sparse index": (bot) => sparse(bot, "--cone", "--sparse-index", "opsbot.d"),
  "sparse patterns": (bot) => sparse(bot, "--no-cone", "/opsbot.*"),
  "a shallow clone": (bot) => clone(bot, "--depth=1"),
  "a clone without blobs": (bot) => clone(bot, "--filter=blob:none"),
  "a clone without trees": (bot) => clone(bot, "--filter=tree:0"),
  "a linked worktree": (bot) => {
    bot.git("switch", "-q", "--detach");
    bot.git("worktree", "add", "-q", "../linked", "main");
    return join(bot.scratch, "linked");
  },
  "a split index": (bot) => {
    bot.git("config", "core.splitIndex", "true");
    bot.git("update-index", "--split-index");
  },
  "feature.manyFiles": (bot) => clone(bot, "-c", "feature.manyFiles=true"),
  "CRLF line ends": (bot) => clone(bot, "-c", "core.autocrlf=true", "-c", "core.attributesFile=../attributes"),
  "signing with a key that is not there": (bot) =>
    clone(bot, "-c", "commit.gpgSign=true", "-c", "push.gpgSign=true", "-c", "user.signingKey=absent"),
  "SHA-256": () => {},
};

test.each(Object.keys(FEATURES))("%s: a cycle remembers, commits only logs/ and pushes", async (feature) => {
  const bot = await pushedBot(feature === "SHA-256" ? "sha256" : "sha1");
  bot.write("../attributes", "opsbot.d/** eol=lf\n");
  bot.feed({ key: "old" }, { key: "new" });
  const root = FEATURES[feature](bot) ?? bot.root;
  const git = (...args) => bot.git("-C", root, ...args);
  const [start, changes] = [git("rev-parse", "HEAD"), git("status", "--porcelain")];

  bot.at(1);
  expect(await bot.call("cycle begin", root)).toMatchObject({ code: 10, text: expect.stringContaining("1 item") });
  expect((await bot.call("cycle end --records 1", root)).json.push).toEqual({ outcome: "pushed" });
  const pushed = (...args) => bot.git("-C", "../remote.git", ...args).split("\n");
  expect(pushed("show", "main:logs/intake/seen")).toEqual(["old", "new"]);
  expect(pushed("show", "main:logs/cycle.jsonl")).toHaveLength(4);
  expect(pushed("diff", "--name-only", start, "main")).toEqual([
    "logs/cycle.jsonl",
    "logs/intake/seen",
    "logs/intake/watermark",
  ]);
  expect(git("status", "--porcelain")).toBe(changes);
});

test("LFS objects are pushed with their pointers, and pointers wait for objects that cannot be sent", async () => {
  const bot = await pushedBot();
  const commitChart = (content) => {
    bot.write("chart.png", content);
    bot.git("add", ".");
    bot.git("commit", "-qm", "Chart");
  };
  bot.git("lfs", "install", "--local");
  bot.git("lfs", "track", "*.png");
  commitChart("pixels");
  bot.at(61);
  expect((await bot.begin()).json.push).toEqual({ outcome: "pushed" });
  const stored = readdirSync(bot.path("../remote.git/lfs/objects"), { recursive: true, encoding: "utf8" });
  expect(
    stored.filter((name) => name.length > 64).map((name) => bot.read(`../remote.git/lfs/objects/${name}`)),
  ).toEqual(["pixels"]);

  const before = bot.git("ls-remote", "origin");
  commitChart("other pixels");
  rmSync(bot.path("../remote.git/lfs"), { recursive: true });
  bot.write("../remote.git/lfs", "not a folder");
  bot.at(122);
  expect((await bot.begin()).json.push).toMatchObject({ outcome: "failed", error: expect.stringContaining("LFS") });
  expect(bot.git("ls-remote", "origin")).toBe(before);
});

test("a conflicted squash keeps its conflict and its messages, and so does a commit that is being written", async () => {
  const bot = await pushedBot();
  for (const branch of ["theirs", "ours"]) {
    bot.git("switch", "-qc", branch, "main");
    bot.write("app/code", `${branch}\n`);
    bot.git("commit", "-qam", branch);
  }
  expect(() => bot.git("merge", "--squash", "theirs")).toThrow("git merge");
  bot.write(".git/COMMIT_EDITMSG", "Half a thought");
  const prepared = () => ["SQUASH_MSG", "MERGE_MSG", "COMMIT_EDITMSG"].map((name) => bot.read(`.git/${name}`));
  const before = prepared();
  expect(before).not.toContain("");
  expect((await bot.begin()).code).toBe(0);
  expect([prepared(), bot.git("status", "--porcelain")]).toEqual([before, "UU app/code"]);
});

test("a file that is deleted from logs/ is deleted by the commit, whatever its name", async () => {
  const bot = await pushedBot();
  bot.write('logs/é\t"x" ', "note");
  await bot.begin();
  expect(bot.git("ls-tree", "--name-only", "HEAD:logs").split("\n")).toHaveLength(3);
  rmSync(bot.path('logs/é\t"x" '));
  await bot.begin();
  expect([bot.git("ls-tree", "--name-only", "HEAD:logs"), bot.git("status", "--porcelain")]).toEqual([
    "cycle.jsonl\nintake",
    "",
  ]);
});
