import { runCli } from "./run.ts";
import { TABLE } from "./table.ts";

void runCli(TABLE);
