import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { stripVTControlCharacters } from "node:util";

export class Refusal extends Error {
  constructor(code) {
    super(code.replaceAll("_", " "));
    this.code = code;
  }
}

/** The result of one request to the fake herdr. `gone` aborts when the client half-closes or sends more. */
export async function answer(herdr, method, params, gone) {
  refuseIf(!Object.hasOwn(METHODS, method), "invalid_request");
  return METHODS[method](herdr, params, gone);
}

const STATUSES = ["idle", "done", "working", "blocked", "unknown"];
/** Above any pid that Linux gives. */
const NO_SUCH_PID = 2 ** 23;
const NAME = /^[a-z][a-z0-9_-]{0,31}$/;

const METHODS = {
  ping: (herdr) => ({
    type: "pong",
    version: herdr.version,
    protocol: isOld(herdr) ? 20 : 22,
    capabilities: { live_handoff: true, detached_server_daemon: false },
  }),

  "agent.list": (herdr) => ({
    type: "agent_list",
    agents: herdr.panes.filter((pane) => pane.hostsAgent).map((pane) => pane.agentRecord()),
  }),

  "agent.get": (herdr, { target }) => ({ type: "agent_info", agent: agentAt(herdr, target).agentRecord() }),

  "agent.read"(herdr, { target, source, format = "text" }) {
    refuseIf(!["visible", "recent", "recent_unwrapped", "detection"].includes(source), "invalid_request");
    refuseIf(!["text", "ansi"].includes(format), "invalid_request");
    const pane = agentAt(herdr, target);
    const text = format === "ansi" ? pane.draw() : stripVTControlCharacters(pane.draw());
    const ids = { pane_id: pane.id, workspace_id: pane.workspace.id, tab_id: pane.tab };
    return { type: "pane_read", read: { ...ids, source, format, text, revision: 0, truncated: false } };
  },

  async "agent.prompt"(herdr, { target, text, wait }, gone) {
    requireStrings(target, text);
    requireStatuses(wait?.until);
    refuseIf(text === "", "empty_agent_prompt");
    const pane = agentAt(herdr, target);
    refuseIf(pane.restored, "agent_not_found");
    refuseIf(pane.status === "blocked", "agent_blocked");
    refuseIf(pane.launchPending || pane.suspended, "agent_not_ready");
    pane.type(text);
    const entered = new Promise((resolve) => herdr.later(herdr.timing.enter, () => resolve(pane.enter())));
    const before = pane.agentRecord();
    const waited = wait && waitFor(herdr, pane, { ...wait, mustStir: pane.status !== "working" }, gone);
    const [agent = before] = await Promise.all([waited, isOld(herdr) || entered]);
    return { type: "agent_prompted", agent };
  },

  "agent.send_keys"(herdr, { target, keys }) {
    requireStrings(...keys);
    const pane = agentAt(herdr, target);
    herdr.typed.push({ pane: pane.id, keys });
    if (keys.includes("esc") && pane.status === "working") pane.status = "idle";
    return { type: "ok" };
  },

  async "agent.wait"(herdr, { target, until, timeout_ms }, gone) {
    requireStatuses(until);
    return { type: "agent_info", agent: await waitFor(herdr, agentAt(herdr, target), { until, timeout_ms }, gone) };
  },

  "agent.rename"(herdr, { target, name }) {
    const pane = agentAt(herdr, target);
    refuseIf(name !== undefined && !NAME.test(name), "invalid_agent_name");
    refuseIf(name && herdr.panes.some((other) => other !== pane && other.name === name), "agent_name_taken");
    refuseIf(pane.launchPending, "agent_launch_pending");
    pane.name = name;
    return { type: "agent_info", agent: pane.agentRecord() };
  },

  "agent.start"(herdr, { name, kind, pane_id, args = [], timeout_ms = 30_000 }) {
    requireStrings(name, kind, pane_id, ...args);
    const pane = herdr.panes.find((each) => each.id === pane_id);
    const taken = herdr.panes.some((each) => each.name === name);
    refuseIf(!NAME.test(name), "invalid_agent_name");
    refuseIf(!["claude", "codex"].includes(kind), "unsupported_agent_kind");
    refuseIf(/\p{Cc}/u.test(args.join("")), "invalid_agent_argument");
    refuseIf(taken, "agent_name_taken");
    refuseIf(!pane, "agent_pane_not_found");
    refuseIf(pane.hostsAgent || pane.busy-- > 0, "agent_pane_busy");
    refuseIf(timeout_ms <= 3000 || timeout_ms > 300_000, "invalid_agent_timeout");

    const argv = [kind, ...args];
    herdr.typed.push({ pane: pane.id, text: argv.join(" ") });
    Object.assign(pane, { name, launchPending: true });
    herdr.later(herdr.timing.launch, () => pane.launchPending && Object.assign(pane, { kind, status: pane.startsAs }));
    herdr.later(herdr.timing.launchTimeout ?? timeout_ms, () => {
      if (!pane.launchPending || pane.status === "blocked") return;
      Object.assign(pane, { name: undefined, launchPending: false });
    });
    const agent = pane.agentRecord();
    herdr.onStart?.(pane, argv);
    return { type: "agent_started", agent, argv };
  },

  "workspace.create"(herdr, { label, ...params }) {
    const pane = openPane(herdr, herdr.addWorkspace(label), params);
    const workspace = {
      workspace_id: pane.workspace.id,
      number: herdr.workspaces.length,
      label: pane.workspace.label,
      focused: false,
      pane_count: 1,
      tab_count: 1,
      active_tab_id: pane.tab,
      agent_status: "unknown",
    };
    return { type: "workspace_created", workspace, tab: tabOf(pane), root_pane: pane.paneRecord() };
  },

  "tab.create"(herdr, { workspace_id = "w1", label, ...params }) {
    const workspace = herdr.workspaces.find((each) => each.id === workspace_id);
    refuseIf(!workspace, "workspace_not_found");
    workspace.tabs++;
    const pane = openPane(herdr, workspace, params);
    return { type: "tab_created", tab: tabOf(pane, label), root_pane: pane.paneRecord() };
  },

  "pane.split"(herdr, { target_pane_id = herdr.panes[0]?.id ?? "", direction, ...params }) {
    refuseIf(!["right", "down"].includes(direction), "invalid_request");
    const { workspace, tab, cwd } = paneAt(herdr, target_pane_id);
    const pane = Object.assign(openPane(herdr, workspace, { cwd, ...params }), { tab });
    return { type: "pane_info", pane: pane.paneRecord() };
  },

  "pane.close"(herdr, { pane_id }) {
    const pane = paneAt(herdr, pane_id);
    herdr.panes.splice(herdr.panes.indexOf(pane), 1);
    pane.exit();
    return { type: "ok" };
  },

  "pane.process_info"(herdr, { pane_id }) {
    const { pid, kind } = paneAt(herdr, pane_id);
    const shell = { shell_pid: NO_SUCH_PID, foreground_process_group_id: pid ?? NO_SUCH_PID };
    const foreground_processes = pid === undefined ? [] : [{ pid, name: kind ?? "sh" }];
    return { type: "pane_process_info", process_info: { pane_id, foreground_processes, ...shell } };
  },

  "pane.list": (herdr) => ({ type: "pane_list", panes: herdr.panes.map((pane) => pane.paneRecord()) }),

  "pane.rename": (herdr, { pane_id, label }) => ({
    type: "pane_info",
    pane: Object.assign(paneAt(herdr, pane_id), { label }).paneRecord(),
  }),

  "pane.get": (herdr, { pane_id }) => ({ type: "pane_info", pane: paneAt(herdr, pane_id).paneRecord() }),
};

function waitFor(herdr, pane, { until = ["idle", "done", "blocked"], timeout_ms, mustStir = false }, gone) {
  const { id, name, sequence } = pane;
  let stirred = !mustStir;
  return new Promise((resolve, reject) => {
    const fail = (code) => pane.watchers.delete(check) && reject(new Refusal(code));
    const check = () => {
      stirred ||= isOld(herdr) ? pane.sequence !== sequence : ["working", "blocked"].includes(pane.status);
      if (gone.aborted) fail("disconnected");
      else if (!pane.hostsAgent || pane.id !== id || pane.name !== name) fail("agent_not_running");
      else if (stirred && until.includes(pane.status) && pane.watchers.delete(check)) resolve(pane.agentRecord());
    };
    pane.watchers.add(check);
    gone.addEventListener("abort", check);
    if (timeout_ms !== undefined) herdr.later(timeout_ms, () => fail("timeout"));
    if (mustStir) herdr.later(herdr.timing.stall, () => stirred || fail("agent_prompt_stalled"));
    check();
  });
}

function agentAt(herdr, target) {
  requireStrings(target);
  const pane = herdr.panes.find((each) => each.hostsAgent && (each.name === target || each.id === target));
  refuseIf(!pane, "agent_not_found");
  return pane;
}

function paneAt(herdr, id) {
  requireStrings(id);
  const pane = herdr.panes.find((each) => each.id === id);
  refuseIf(!pane, "pane_not_found");
  return pane;
}

function openPane(herdr, workspace, { cwd, env }) {
  return herdr.addPane({ workspace, env, cwd: cwd && existsSync(cwd) ? cwd : homedir() });
}

function tabOf({ tab, workspace }, label = "") {
  const ids = { tab_id: tab, workspace_id: workspace.id };
  return { ...ids, number: workspace.tabs, label, focused: false, pane_count: 1, agent_status: "unknown" };
}

function isOld(herdr) {
  return herdr.version.startsWith("0.8.");
}

function requireStrings(...values) {
  refuseIf(!values.every((value) => typeof value === "string"), "invalid_request");
}

function requireStatuses(statuses = []) {
  refuseIf(!statuses.every((status) => STATUSES.includes(status)), "invalid_request");
}

function refuseIf(condition, code) {
  if (condition) throw new Refusal(code);
}
