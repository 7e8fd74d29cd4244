import { expect, onTestFinished, test, vi } from "vitest";
import { runProgram } from "../../../src/system/process/program.ts";

test("a stop signal that ends a helper reaches our listeners before the ending is returned", () => {
  const listener = vi.fn();
  process.on("SIGHUP", listener);
  onTestFinished(() => void process.off("SIGHUP", listener));
  expect(runProgram("sh", ["-c", "kill -KILL $$"]).error).toBe("sh ended with SIGKILL");
  expect(listener).not.toHaveBeenCalled();
  runProgram("sh", ["-c", "kill -HUP $$"]);
  expect(listener).toHaveBeenCalledOnce();
});
