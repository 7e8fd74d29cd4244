// What `opsbot-core/control-loop` exports.

export { Actuator, type ActuatorInput, AgentPrActuator, actuators, type Instructions } from "./actuators.ts";
export { Agent, type AgentOptions } from "./agents/agent.ts";
export { Claude } from "./agents/claude.ts";
export { Codex } from "./agents/codex.ts";
export type * from "./aliases.ts";
export type * from "./contracts.ts";
export { ControlLoop } from "./control-loop.ts";
export { Gitea, type GiteaOptions } from "./forges/gitea.ts";
export { Github, type GithubOptions } from "./forges/github.ts";
export type { LoopDefinition } from "./loop.ts";
export { Notification, type NotificationOptions } from "./notifications/notification.ts";
export { Slack, type SlackOptions } from "./notifications/slack.ts";
export { LoopOrchestrator } from "./orchestrator.ts";
export { pickers } from "./pickers.ts";
export type { AstGrepMatch, AstGrepOptions } from "./sensors/ast-grep.ts";
export type { GrepMatch, GrepOptions } from "./sensors/grep.ts";
export { sensors } from "./sensors/index.ts";
export type { ReactDoctorDiagnostic, ReactDoctorOptions } from "./sensors/react-doctor.ts";
