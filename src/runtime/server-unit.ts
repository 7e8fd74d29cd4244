import { createHash } from "node:crypto";
import { CLIENTS } from "../clients/index.ts";
import { requireProgram, type Variables } from "../infra/variables.ts";
import { RUNTIME_NAMES, type RuntimeName } from "../settings/names.ts";
import { runProgram } from "../system/process/program.ts";
import { changeUnits, managerEnvironment, pathsIn, showUnits, systemctl } from "../system/systemd/systemctl.ts";
import { serverUnitName } from "../system/systemd/unit-names.ts";

export interface ServerCommand {
  program: RuntimeName;
  /** They keep it in the foreground. */
  args: readonly string[];
  socket: string;
  variables: Variables;
  /** It upgrades itself by starting its successor as a child, and then exits. */
  handsOff?: boolean;
}

type ServerPlace = Pick<ServerCommand, "program" | "socket">;

/** What marks a process as part of some bot, agent or pane. `import-environment` can leave these in the manager. */
function marksProcess(variable: string): boolean {
  return (
    ["OPSBOT_", ...RUNTIME_NAMES].some((prefix) => variable.startsWith(prefix.toUpperCase())) ||
    Object.values(CLIENTS).some(({ sessionVariables }) => sessionVariables.identity.test(variable))
  );
}

/**
 * Runs a server in a transient unit, and gives the unit's name. The name depends on the socket alone, so of two bots
 * that race, systemd lets one through. The unit inherits from the manager, and so has none of the caller's secrets.
 */
export function startServerUnit({ program, args, socket, variables, handsOff }: ServerCommand): string {
  requireProgram(program, variables);
  const unit = unitOf({ program, socket });
  const inherited = (systemctl(["show-environment"]).stdout.match(/^\w+(?==)/gm) ?? []).filter(marksProcess);
  const options = [
    `--unit=${unit}`,
    `--description=${program} server for opsbot-core agents`,
    // By default, one process that runs out of memory would end every bot's agent.
    "--property=OOMPolicy=continue",
    ...(handsOff && systemdVersion() >= 250 ? ["--property=ExitType=cgroup"] : []),
    ...inherited.filter((name) => !(name in variables)).map((name) => `--property=UnsetEnvironment=${name}`),
    ...Object.entries(variables).map(([name, value]) => `--setenv=${name}=${value}`),
  ];
  const command = ["--user", "--quiet", "--collect", ...options, "--", "/usr/bin/env", program, ...args];
  const result = runProgram("systemd-run", command, { env: managerEnvironment() });
  if (result.ok || isRunning(unit)) return unit;
  throw new Error(`systemd could not start a ${program} server: ${result.error}`);
}

/** Whether the unit runs on without its first process: after a handoff, or because a dead server left a child behind. */
export function hasLostMainProcess(server: ServerPlace): boolean {
  const unit = unitOf(server);
  const { ActiveState, MainPID } = showUnits([unit], ["ActiveState", "MainPID"]).get(unit) ?? {};
  return ActiveState === "active" && MainPID === "0";
}

export function stopServerUnit(server: ServerPlace): void {
  changeUnits("stop", [unitOf(server)]);
}

/** The names of the variables that we gave the server. There are none if someone else started it. */
export function givenVariables(server: ServerPlace): string[] {
  const { stdout } = systemctl(["show", "--value", "--property=Environment", "--", unitOf(server)]);
  return pathsIn(stdout).map((assignment) => assignment.replace(/=.*/s, ""));
}

function unitOf({ program, socket }: ServerPlace): string {
  return serverUnitName(program, createHash("sha256").update(socket).digest("hex").slice(0, 12));
}

function systemdVersion(): number {
  return Number(/\d+/.exec(systemctl(["show", "--value", "--property=Version"]).stdout)?.[0]);
}

function isRunning(unit: string): boolean {
  const state = showUnits([unit], ["ActiveState"]).get(unit)?.ActiveState;
  return state === "active" || state === "activating";
}
