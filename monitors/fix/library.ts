// What `opsbot-core/control-loop` exports.
export type * from "./contracts.ts";
export { Notification, type NotificationOptions } from "./notifications/notification.ts";
export { Slack, type SlackOptions } from "./notifications/slack.ts";
export { pickers } from "./pickers.ts";
export type { AstGrepMatch, AstGrepOptions } from "./sensors/ast-grep.ts";
export type { GrepMatch, GrepOptions } from "./sensors/grep.ts";
export { sensors } from "./sensors/index.ts";
export type { ReactDoctorDiagnostic, ReactDoctorOptions } from "./sensors/react-doctor.ts";
