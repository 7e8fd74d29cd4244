import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { listFolder, readText } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";
import { argumentsOf } from "../../system/process/list.ts";
import { SECOND } from "../../system/time.ts";
import { closedInbox, type Inbox, type Recipient } from "../inbox.ts";
import { configDirOf, sessionFile } from "./session-file.ts";

const MANAGED = "/etc/claude-code";

const settingsSchema = z.object({
  crossSessionInbound: z.optional(z.unknown()),
  permissions: z.catch(z.object({ defaultMode: z.optional(z.string()) }), {}),
});

/** The socket is the one that the session's own file names. Our variables may name that of another session. */
export function inboxOf({ session, pid, root }: Recipient): Inbox {
  const file = sessionFile(pid);
  const socket = file?.inbox;
  if (!socket || !existsSync(socket)) return closedInbox("its session has no inbox");
  if (file.session !== session.id) return closedInbox("it has changed to another session");
  if (file.status !== "idle" && file.status !== "background") return closedInbox("it does not say that it is idle");
  const why = whyHeld({ root, configDir: configDirOf(pid), args: argumentsOf({ pid }), mode: session.permissionMode });
  return why ? closedInbox(why) : { state: "open", send: (text) => post(socket, text) };
}

interface Setup {
  root: string;
  configDir: string;
  args: readonly string[];
  /** The permission mode that a hook last reported. */
  mode?: string;
}

/** Why a message might be dropped, or held behind a dialog. */
export function whyHeld({ root, configDir, args, mode }: Setup): string | undefined {
  const option = (name: string) =>
    args.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1) ??
    args.findLast((_, index) => args[index - 1] === name);
  const given = option("--settings");
  const managedFolder = join(MANAGED, "managed-settings.d");
  const files = [
    join(MANAGED, "managed-settings.json"),
    ...listFolder(managedFolder).map((name) => join(managedFolder, name)),
    ...(option("--setting-sources")?.includes("user") === false ? [] : [join(configDir, "settings.json")]),
  ];
  const own = parseSettings([
    ...files.map((path) => readText(path)),
    given && (given.trimStart().startsWith("{") ? given : readText(resolve(root, given))),
  ]);
  const project = parseSettings(
    ["settings.json", "settings.local.json"].map((name) => readText(join(root, ".claude", name))),
  );
  const all = [...own, ...project];

  if (all.some(({ crossSessionInbound = "accept" }) => crossSessionInbound !== "accept"))
    return 'its crossSessionInbound is not "accept"';
  // A project's settings can only make the rule stricter.
  if (own.some(({ crossSessionInbound }) => crossSessionInbound === "accept")) return undefined;
  // Where that mode is on offer, a person may have changed to it since the last hook.
  const modes = [mode, option("--permission-mode"), ...all.map(({ permissions }) => permissions.defaultMode)];
  const mayBypass =
    modes.includes("bypassPermissions") || args.some((word) => /^--(allow-)?dangerously-skip-permissions$/.test(word));
  return mayBypass ? `it may bypass permissions, and the user's crossSessionInbound is not "accept"` : undefined;
}

function parseSettings(texts: readonly (string | undefined)[]): z.output<typeof settingsSchema>[] {
  return texts.flatMap((text) => settingsSchema.safeParse(parseJson(text ?? "")).data ?? []);
}

async function post(path: string, content: string): Promise<void> {
  const socket = connect({ path, signal: AbortSignal.timeout(5 * SECOND) });
  try {
    await once(socket.end(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`), "finish");
  } finally {
    socket.destroy();
  }
}
