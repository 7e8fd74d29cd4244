import { CLIENTS } from "./index.ts";

export const CODEX_TRUST = CLIENTS.codex.hooks.trustAdvice;
