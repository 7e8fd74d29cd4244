// The tests monitor of opsbot-core, as an OpenCode plugin.
import { openSession } from "./event.js";

const NAME = "opsbot-tests";

/** OpenCode 2 calls `setup`, and OpenCode 1 calls `server`. */
export default { id: NAME, setup, server };

async function setup({ location, session, tool }) {
  const { sessionOf, endAll } = sessionsIn(location.directory);
  await session.hook("prompt", async ({ sessionID }) => {
    await (await sessionOf(sessionID)).prompted();
  });
  await tool.hook("execute.before", async (call) => {
    // The other clients call the shell "bash", and one rule should hold in all of them.
    for (const name of call.tool === "shell" ? ["bash", "shell"] : [call.tool]) {
      const denial = await (await sessionOf(call.sessionID)).denial(name, call.input);
      if (denial) throw new Error(denial);
    }
  });
  await tool.hook("execute.after", async (call) => {
    if (call.status !== "completed") return;
    const text = await (await sessionOf(call.sessionID)).news(call.tool, call.input);
    if (!text) return;
    const { content = JSON.stringify(call.result.output) ?? [] } = call.result;
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    call.result = { ...call.result, content: [...parts, { type: "text", text }] };
  });
  await session.hook("experimental.idle", ({ sessionID }) => hold(session, sessionID, sessionOf).catch(() => {}));
  return endAll;
}

async function hold(session, sessionID, sessionOf) {
  // A subagent may be unable to edit. The session that started it is held instead.
  if ((await session.get({ sessionID })).parentID) return;
  const { block, notice } = await (await sessionOf(sessionID)).stop();
  const say = (text, resume) => session.synthetic({ sessionID, text, description: text.split("\n")[0], resume });
  if (block) await say(block, true);
  // Any message that is added before the session is idle starts another turn, so this one could go round for ever.
  else if (notice)
    session
      .wait({ sessionID })
      .then(() => say(notice, false))
      .catch(() => {});
}

async function server({ client, directory }) {
  const { sessionOf, endAll } = sessionsIn(directory);
  return {
    async "chat.message"({ sessionID }, { parts }) {
      // Were our own prompt taken for the user's, the holds would never run out.
      if (!parts.some(({ metadata }) => metadata?.from === NAME)) await (await sessionOf(sessionID)).prompted();
    },
    async "tool.execute.before"({ sessionID, tool }, { args }) {
      const denial = await (await sessionOf(sessionID)).denial(tool, args);
      if (denial) throw new Error(denial);
    },
    async "tool.execute.after"({ sessionID, tool, args }, result) {
      // The result of an MCP tool has another shape, so the news waits for the next call.
      if (typeof result?.output !== "string") return;
      const text = await (await sessionOf(sessionID)).news(tool, args);
      if (text) result.output += `\n\n${text}`;
    },
    async event({ event: { type, properties } }) {
      if (type === "session.idle") await promptAgain(client, properties.sessionID, sessionOf).catch(() => {});
    },
    dispose: endAll,
  };
}

/** OpenCode 1 cannot be held, so it is prompted again, unless it was interrupted, has failed or is a subagent. */
async function promptAgain(client, id, sessionOf) {
  const path = { id };
  if ((await client.session.get({ path })).data.parentID) return;
  const [{ info }] = (await client.session.messages({ path, query: { limit: 1 } })).data;
  if (info.error || info.finish !== "stop") return;
  const { block, notice } = await (await sessionOf(id)).stop();
  if (notice) await client.tui.showToast({ body: { message: notice, variant: "warning" } });
  if (!block) return;
  const { agent, providerID, modelID, variant } = info;
  const parts = [{ type: "text", text: block, metadata: { from: NAME } }];
  await client.session.promptAsync({ path, body: { agent, model: { providerID, modelID }, variant, parts } });
}

/** One plugin serves all of a folder's sessions, and first hears of a resumed one at its next prompt. */
function sessionsIn(folder) {
  const sessions = new Map();
  return {
    sessionOf: async (id) => {
      if (!sessions.has(id)) sessions.set(id, openSession(folder, id));
      await sessions.get(id).started;
      return sessions.get(id);
    },
    endAll: async () => {
      await Promise.all([...sessions.values()].map((each) => each.end()));
    },
  };
}
