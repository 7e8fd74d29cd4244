// The loop prompt in the form that goes to a session's inbox, where no /command is expanded.

const HEADING = /^\s*\[opsbot-core, [\dT:.-]+Z\] /;

/** The time in the heading makes each message differ, since Claude Code drops one that repeats the last. */
export function loopMessage(prompt: string, at: number): string {
  const heading = `[opsbot-core, ${new Date(at).toISOString()}]`;
  const task = prompt.replace(/^\/loop\s+(\d+[smhd]\s+)?(?=\S)/, "");
  const request = task.startsWith("/") ? `Do what this command would do if it were typed: ${task}` : task;
  const forWake = task === prompt ? "" : `\n\nThe loop prompt, for your next wake, is: ${prompt}`;
  return `${heading} ${request}${forWake}`;
}

export function isLoopMessage(text: string): boolean {
  return HEADING.test(text);
}
