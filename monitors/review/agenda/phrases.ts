// The wordings by which a user asks to go through a list, and an agent calls an item finished.
import { ownWords } from "../trigger/signals.ts";
import { numberOf } from "./lists.ts";

const ONE_BY_ONE =
  /\b(one[- ]by[- ]one|one (\w+ )?at a time|(item|point)[- ]by[- ](item|point)|one after (the other|another)|each( \w+){0,2} in turn)\b|逐[一条條个個项項]|挨[个個]|一[个個条條项項]一[个個条條项項]/i;
const DECLINED =
  /\b(not|no need|never|without|instead of|rather than)\b|n['’]t\b|不[用要必需]|[无無]需|(?<![分个個特区區类類级級])[别別](?!忘)/i;

/** Whether the user means the list that is under way. */
export function asksToGoOn(text: string): boolean {
  return /\b(keep (going|on)|continue|go on|carry on|next|the rest|remaining)\b|继续|繼續|接[着著]|下一|剩下/i.test(
    text,
  );
}

export function asksOneByOne(text: string): boolean {
  return clausesOf(ownWords(text)).some((clause) => {
    const asked = ONE_BY_ONE.exec(clause);
    return asked !== null && !DECLINED.test(clause.slice(0, asked.index).replace(/\b(do not|don['’]t) forget\b/i, ""));
  });
}

const DONE = "(done|finished|completed?|resolved|settled|fixed|closed|wrapped up)";
/** The word must end its clause or be its verb. In "a fixed timeout" it is neither. */
const FINISHED = new RegExp(
  [
    `\\b${DONE}( (now|too|already|as well))?\\W*$`,
    `\\b(is|are|been|now) ${DONE} (by|in|with)\\b`,
    `(^\\W*|\\b(i|we|have|ve|am|m|re) (now |just |also )?)(done with|finished|completed|resolved|settled|fixed|wrapped up)\\b`,
    "((做|处理|處理|讨论|討論|改|过|過)完[了毕畢]|已[经經]?(完成|解[决決]|修[复復好]|[处處]理|[确確]定)|(完成|解[决決]|修好|搞定)了|[验驗]收通[过過]|[没沒][问問][题題]了)(?!度|方案|的)",
  ].join("|"),
);
const UNSURE =
  /\b(not|never|no|yet|almost|nearly|partly|partially|half|once|when|if|unless|until|before|after|whether|will|would|should|must|be|needs?)\b|n['’]t\b|[没沒未不]|如果|一旦|等到?|[吗嗎]|是否|快要?|之[前后後]/i;
const QUESTION = /[?？]$|[吗嗎么麼呢][。.]?$/;
const THE_CURRENT =
  /\b(this|that|the current) (item|one|point|issue|topic)\b|[这這]一?(项|項|条|條|点|點|个问题|個問題)|[当當]前[项項]|本[项項条條]/i;
const BY_NUMBER = /(?:\b(?:item|point|issue|number|no\.) ?#?|#|第)(\d+|[一二三四五六七八九十]+)(?!\d)/gi;
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");

/** Whether one clause both names the item and says, with no doubt or question, that it is finished. */
export function callsFinished(answer: string, number: number, item: string): boolean {
  const label = (item.replace(/[*`]/g, "").split(/[\n:：,，。(（]|\. | [-–—] /)[0] ?? "").trim().toLowerCase();
  const byOrdinal = new RegExp(`\\b${ORDINALS[number - 1] ?? number} (item|one|point|issue)\\b`, "i");
  const hasLabel = (clause: string) =>
    label !== "" &&
    clause.split(label).some((after, index, parts) => index > 0 && isApart(parts[index - 1] ?? "", label, after));
  return sentencesOf(ownWords(answer).replace(/[*`]/g, "").toLowerCase())
    .filter((sentence) => !QUESTION.test(sentence))
    .flatMap(clausesOf)
    .some((clause) => {
      const numbers = [...clause.matchAll(BY_NUMBER)].map(([, word = ""]) => numberOf(word));
      const isNamed =
        hasLabel(clause) || numbers.includes(number) || byOrdinal.test(clause) || THE_CURRENT.test(clause);
      const said = label ? clause.replace(label, " ") : clause;
      return isNamed && FINISHED.test(said) && !UNSURE.test(said.replace(/[没沒]问?問?[题題]了/g, ""));
    });
}

/** "pay" is not named in "payload". */
const isApart = (before: string, label: string, after: string) =>
  !/\w\w/.test(before.slice(-1) + label.slice(0, 1)) && !/\w\w/.test(label.slice(-1) + after.slice(0, 1));
const sentencesOf = (text: string) => text.split(/(?<=[。！？\n]|[.!?] )/).map((sentence) => sentence.trim());
const clausesOf = (text: string) => sentencesOf(text).flatMap((sentence) => sentence.split(/[,，;；]| but | and /));
