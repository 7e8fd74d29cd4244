import { expect, test } from "vitest";
import { unitEnvironment } from "../../../src/infra/plan/environment.ts";

test("units get the shell's tools and agent variables, and neither npm's folders nor anything else", () => {
  const PATH = "/p/node_modules/.bin:/npm/lib/node-gyp-bin:.::/home/a/bin:/usr/bin:/home/a/bin";
  const shell = { PATH, HERDR_SESSION: "work", CODEX_HOME: "", API_TOKEN: "secret" };

  expect(unitEnvironment(shell, "/opt/node/bin/node")).toEqual({
    PATH: "/home/a/bin:/usr/bin:/opt/node/bin",
    OPSBOT_NODE: "/opt/node/bin/node",
    HERDR_SESSION: "work",
  });
});
