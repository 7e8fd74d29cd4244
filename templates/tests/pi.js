// The tests monitor of opsbot-core, as a Pi extension.
import { openSession, tests } from "./event.js";

const NAME = "opsbot-tests";

/** A run can end, and a person can edit, while Pi is idle and has no event to report. */
const REFRESH_MS = 3000;

export default function (pi) {
  let session;
  let refresher;

  pi.on("session_start", async (_event, { cwd, hasUI, sessionManager, ui }) => {
    const show = (line) => ui.setStatus(NAME, line);
    const refresh = () =>
      tests(cwd, ["status"], { timeout: REFRESH_MS })
        .then(show)
        .catch(() => {});
    if (hasUI) refresher = setInterval(() => void refresh(), REFRESH_MS).unref();
    session = openSession(cwd, sessionManager.getSessionId(), show);
    await session.started;
  });

  pi.on("before_agent_start", async () => {
    await session?.prompted();
  });

  pi.on("tool_call", async ({ toolName, input }, { signal }) => {
    const reason = await session?.denial(toolName, input, signal);
    return reason ? { block: true, reason } : undefined;
  });

  pi.on("tool_result", async ({ toolName, input, content, structuredContent, parentToolCallId }, { signal }) => {
    // The model never sees the result of a call that a script made, so the news waits for the script's own.
    if (parentToolCallId) return undefined;
    const text = await session?.news(toolName, input, signal);
    return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
  });

  pi.on("agent_before_settle", async ({ entries, outcome }, { signal, ui }) => {
    if (!session || outcome !== "completed") return undefined;
    const { block, notice } = await session.stop(signal);
    if (notice) ui.notify(notice, "warning");
    if (!block) return undefined;
    const correction = { type: "custom_message", customType: NAME, content: block, display: true };
    return { entries: [...entries, correction], continue: true };
  });

  pi.on("session_shutdown", async () => {
    clearInterval(refresher);
    await session?.end();
  });
}
