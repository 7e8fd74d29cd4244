// The names that @bpinternal/overwatch has for types of ours.

export type { Instructions as InstructionBuilder } from "./actuators.ts";
export type { Config as ControlLoopConfig, Result as ApplyCommentsResult, Sensor as SensorFn } from "./contracts.ts";
export type { LoopDefinition as ControlLoopOptions } from "./loop.ts";

/** What a notification's `send` may give, to get it back with the next message about that pull request. */
export type NotifyState = Record<string, unknown>;
export type SignalPriority = "low" | "medium" | "high";
