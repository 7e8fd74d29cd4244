import { expect, test } from "vitest";
import { settingsFor } from "../../monitors/review/settings.ts";
import { numbersOf } from "../../monitors/review/store/history.ts";
import { health, pendingReviews } from "../../monitors/review/store/pending.ts";
import { placeFor } from "../../monitors/review/store/place.ts";
import { makeBot } from "../support/bot.ts";
import { makeSession, serveReviewer } from "../support/reviewed-session.ts";
import { unparsable } from "./inspect.ts";
import { makeKiller } from "./killer.ts";
import { FULL, LIMIT, report } from "./scale.ts";

const [RUN, ANSWER, ACK] = ["review run", "review answer", "review ack"];

test(
  "a kill at any step loses no finished review, and pays for none twice",
  async () => {
    const bot = makeBot({ monitors: { review: { max_per_day: 10_000 } } });
    const reviewer = await serveReviewer();
    Object.assign(bot.env, reviewer.env);
    const settings = settingsFor(undefined, { OVERWATCH_STATE_DIR: bot.path(".git/opsbot/review") });
    const place = placeFor(bot.root, undefined, settings, Date.now);
    const killer = makeKiller(bot, { [RUN]: FULL ? 60 : 2, [ANSWER]: FULL ? 15 : 0, [ACK]: FULL ? 15 : 0 });
    const { story } = killer;
    const finish = async (command, args) => {
      const first = await killer.attack(command, { args });
      expect((first.killed ? await killer.whole(command, { args }) : first).code, story()).toBe(0);
    };
    let killedWhenFinished = 0;

    for (let round = 1; [RUN, ANSWER, ACK].some(killer.wants); round++) {
      const { source, talk } = makeSession(bot.scratch, bot.root, `session-${round}`);
      const { session, transcript } = source;
      const args = ["--session-id", session, "--transcript", transcript];
      talk(14);
      const first = await killer.attack(RUN, { args });
      const [finished] = pendingReviews(place, session);
      const paid = reviewer.requests;
      expect(unparsable(bot), story()).toEqual([]);
      expect((first.killed ? await killer.whole(RUN, { args }) : first).code, story()).toBe(0);

      const [review] = pendingReviews(place, session);
      expect(numbersOf(place, session), story()).toEqual([1]);
      expect(health(place, session), story()).toMatchObject([{ state: "findings", pending: [1] }]);
      expect(finished && [review, reviewer.requests], story()).toEqual(finished && [finished, paid]);
      if (finished && first.killed) killedWhenFinished++;

      if (!killer.wants(ANSWER) && !killer.wants(ACK)) continue;
      await finish(ANSWER, [review.findings[0].id, "fixed", "--note", "Mended."]);
      await finish(ACK, ["--session-id", session, "--sha256", review.sha256]);
      expect(pendingReviews(place, session), story()).toEqual([]);
    }
    report(`${RUN} · ${killedWhenFinished} kills came after the review was written`);
    killer.conclude();
  },
  LIMIT,
);
