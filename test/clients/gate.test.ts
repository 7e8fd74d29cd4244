import { describe, expect, test } from "vitest";
import { launcher, makeBot } from "../support/bot.ts";
import { addClient, BEGIN, hosting, reading } from "./support/client.ts";
import { newsOf } from "./support/model.js";

describe.each(["claude", "codex"])("the real %s", (kind) => {
  test("is denied until it has read the pack, and again after a compaction", async () => {
    const bot = makeBot({ ...hosting(kind), rule_card: "RULES.md" });
    bot.write("RULES.md", "Never deploy on a Friday.\n");
    bot.git("add", "RULES.md");
    bot.git("commit", "-qm", "Add the rules");
    bot.script("heartbeat.d/10-items", `echo '{"key":"ticket-7"}'`);
    const client = await addClient(bot, kind);
    const { model } = client;
    const read = ({ result }) => reading(kind, result);
    const end = { command: `${launcher} cycle end --records 1` };
    const logged: string[][] = [];
    const noting = (step) => (news) => {
      logged.push(bot.jsonl("logs/cycle.jsonl").map(({ outcome }) => outcome));
      return step(news);
    };
    // With no terminal, a Read that needed permission would be refused.
    model.steps.push(BEGIN, noting(read), { ...BEGIN, full: true }, end, noting(read), end, { text: "Finished." });

    expect(await client.headless()).toMatchObject({ code: 0, stdout: expect.stringContaining("Finished.") });
    const [started, denied, pack, compacted, deniedAgain, packAgain, ended] = model.requests.map(newsOf);
    expect(started.text).toContain("reground.md");
    expect(denied.result).toContain("must read its reground pack");
    expect(pack.result).toContain("Never deploy on a Friday.");
    expect(JSON.stringify(model.requests[3]).includes("Friday"), "the rules outlived the compaction").toBe(false);
    expect(compacted.text).toContain("reground.md");
    expect(deniedAgain.result).toContain("must read its reground pack");
    expect(packAgain.result).toMatch(/ticket-7/);
    expect(packAgain.result).toMatch(/finish/i);
    expect(ended.result).toMatch(/^next \d+/m);
    // Neither denied command ran.
    expect(logged).toEqual([[], ["new"]]);
    expect(bot.jsonl("logs/cycle.jsonl")).toMatchObject([{ outcome: "new" }, { outcome: "finished", records: 1 }]);
  });
});
