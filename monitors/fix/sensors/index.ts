import { astGrep } from "./ast-grep.ts";
import { grep } from "./grep.ts";
import { reactDoctor } from "./react-doctor.ts";
import { script } from "./script.ts";

export const sensors = { grep, astGrep, reactDoctor, script };
