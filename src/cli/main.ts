import { runCli } from "./run.ts";
import { GROUPS } from "./table.ts";

void runCli(GROUPS);
