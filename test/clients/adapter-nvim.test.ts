import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../support/bot.ts";
import { until } from "../support/until.ts";
import { BAD, GOOD, makeProject } from "./support/adapted.ts";

test("Neovim keeps one quickfix list and its status in step with saves, until it is stopped", async () => {
  const project = await makeProject();
  const nvim = await startNeovim(project);
  await nvim.command("OpsbotTestsStart");
  await nvim.shows(/✓ 1 passed/);

  await nvim.save(BAD);
  await nvim.shows(/✗ 1 failed: .*adds two numbers/);
  await until("the failure is listed", () => nvim.value("len(getqflist())"));
  const { id, items } = await nvim.value("getqflist({'id': 0, 'items': 0})");
  expect(items).toMatchObject([{ lnum: 2, type: "E", text: expect.stringContaining("adds two numbers") }]);
  await nvim.command("cfirst");
  expect(await nvim.value("expand('%:p')")).toBe(project.path("add.test.js"));

  await nvim.command("vimgrep /exports/j add.js");
  await nvim.save(GOOD);
  await nvim.shows(/✓ 1 passed/);
  expect(await nvim.value(`getqflist({'id': ${id}, 'size': 0})`)).toEqual({ id, size: 0 });
  expect(await nvim.value("getqflist()")).toMatchObject([{ text: BAD.trim() }]);

  await nvim.save(BAD);
  await nvim.shows(/✗ 1 failed/);
  await nvim.command("OpsbotTestsList");
  await until("the failure is listed again", () => nvim.value("len(getqflist())"));
  expect(await nvim.value("getqflist({'id': 0, 'size': 0})")).toEqual({ id, size: 1 });
  expect(await nvim.value("getqflist({'nr': '$'})")).toEqual({ nr: 2 });

  await nvim.command("OpsbotTestsStop");
  await nvim.shows(/^$/);
  expect(await nvim.value("getqflist()")).toEqual([]);
  await until("the watcher has stopped", async () => (await project.watcher()) !== "up");
});

test("Neovim says why the watcher did not start", async () => {
  const nvim = await startNeovim(await makeProject());
  await nvim.command("OpsbotTestsStart no such folder");
  await nvim.shows(/^tests down$/);
  expect(await nvim.value("execute('messages')")).toMatch(/not being watched: .*no such folder/);
});

async function startNeovim(project) {
  const socket = join(project.scratch, "nvim");
  const load = `lua vim.opt.runtimepath:append(${JSON.stringify(join(packageRoot, "templates/tests/nvim"))})`;
  void project.start("nvim", ["--headless", "-n", "--listen", socket, "--cmd", load]);
  async function value(expression) {
    const { stdout, stderr } = await project.start("nvim", [
      "--headless",
      "--server",
      socket,
      "--remote-expr",
      `json_encode(${expression})`,
    ]);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  const command = (line) => value(`execute(${JSON.stringify(line)})`);
  await until("Neovim has started", () => value("v:vim_did_enter"));
  return {
    value,
    command,
    save: (text) => command(`edit add.js | call setline(1, '${text.trim()}') | write`),
    shows: (sign) =>
      expect.poll(() => value("v:lua.require'opsbot-tests'.status()"), { timeout: 40_000 }).toMatch(sign),
  };
}
