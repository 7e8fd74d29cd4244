import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { socketPath } from "../../../../src/runtime/herdr/socket-path.ts";
import { settingsSchema } from "../../../../src/settings/schema.ts";
import { installation } from "../../../../src/state/installation.ts";
import { BASE_SETTINGS, scratchFolder } from "../../../support/bot.ts";

const ALL = { HERDR_SOCKET_PATH: "/s.sock", HERDR_SESSION: "shell", XDG_CONFIG_HOME: "/x" };
const DEFAULT = join(homedir(), ".config/herdr/herdr.sock");

test.each([
  { shell: {}, path: DEFAULT },
  { shell: { XDG_CONFIG_HOME: "relative", HERDR_SESSION: "", HERDR_SOCKET_PATH: "" }, path: DEFAULT },
  { shell: { XDG_CONFIG_HOME: "/x", HERDR_SESSION: "shell" }, path: "/x/herdr/sessions/shell/herdr.sock" },
  { shell: ALL, path: "/s.sock" },
  { shell: ALL, session: "bots", path: "/x/herdr/sessions/bots/herdr.sock" },
  { shell: ALL, session: "default", path: "/x/herdr/herdr.sock" },
  { shell: ALL, installed: {}, path: DEFAULT },
  { shell: ALL, installed: { HERDR_SOCKET_PATH: "/i.sock" }, path: "/i.sock" },
  { shell: ALL, installed: { XDG_CONFIG_HOME: "/i" }, session: "bots", path: "/i/herdr/sessions/bots/herdr.sock" },
])("session $session, installed with $installed, in a shell with $shell", ({ shell, installed, session, path }) => {
  const root = scratchFolder();
  const settings = settingsSchema.parse({ ...BASE_SETTINGS, runtime: { agent: "ops", session } });
  const bot = { root, gitDir: root, stateDir: root, now: Date.now, readOnly: false, settings };
  if (installed) installation.write(bot, { at: 0, environment: installed });
  expect(socketPath(bot, shell)).toBe(path);
});
