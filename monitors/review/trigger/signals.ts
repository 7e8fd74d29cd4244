import { isLoopMessage, type TranscriptEvent } from "../../../src/monitor-api.ts";
import { TRIGGER_WORDS } from "../options.ts";

/** Given in a bot. */
export interface Loop {
  prompt: string;
}

export type Act = { type: "commit" | "ack" | "cycle-begin" } | { type: "cycle-end"; records: number };

const CHECK =
  /\b(review|verify|audit|diagnose|proofread|(double|sanity|fact)[- ]?check|check (it|this|that|the|my|your|if|whether|again|for)|are you sure|second opinion|(is|does) (this|that|it) (look )?(right|correct|ok|okay)|look (it |this )?over|anything (wrong|missing))\b|检查|檢查|诊断|診斷|审查|審查|审核|審核|复查|複查|核对|核對|验证|驗證|确认一下|確認一下|有没有问题|有沒有問題|对不对|對不對|对吗|對嗎|第二意[见見]/i;
const CORRECTION =
  /^(no|nope|stop|wait)\s?([,.!:;]|$)|^wrong\b|\b((that|this|it)(['’]s| is| was) (wrong|incorrect|broken|not (right|correct|it))|not what I|I (said|told you|asked (you|for))|you (forgot|missed|broke|ignored|misunderstood|(did not|didn['’]t)|(are|were) wrong)|you['’]re wrong|still (fails|failing|broken|wrong)|(does not|doesn['’]t|did not|didn['’]t) work|(looks?|seems?) (wrong|incorrect|off)|redo|re-do|start over|try again|think again|rethink|undo|revert|roll back)\b|(?<![对對])不[对對]|[错錯]了|搞[错錯]|不是这样|不是這樣|不是我要|我说的是|我說的是|你忘了|漏了|重来|重來|重新[来來做]|重做|再想想|撤销|撤銷|回滚|回滾|还是不行|還是不行/i;

/** Code and quotations that someone pasted are not their words. */
export function ownWords(text: string): string {
  const prose = text.split("```").filter((_, index) => index % 2 === 0);
  return prose.join("\n").replace(/^>.*/gm, "").trim();
}

/** What the user's own words ask for. */
export function signalsIn(prompt: string): { check: boolean; correction: boolean } {
  const own = ownWords(prompt).replace(/\breview (ack|answer|run|list|show|status)\b/g, "");
  return { check: CHECK.test(own), correction: CORRECTION.test(own) };
}

/** Whether a prompt is nothing but a request for a review. */
export function isRequest(prompt: string, words: readonly string[] = TRIGGER_WORDS): boolean {
  const plain = (text: string) =>
    text
      .trim()
      .replace(/\s+/g, " ")
      .replace(/[.!。！]$/, "")
      .toLowerCase();
  return words.map(plain).includes(plain(prompt));
}

export function isLoopPrompt(prompt: string, loop: Loop | undefined): boolean {
  // A wake-up that `/loop 5m TEXT` scheduled may carry only the text.
  const bare = (text: string) =>
    text
      .trim()
      .replace(/\s+/g, " ")
      .replace(/^\/loop (\d+[smhd] )?/, "");
  return loop !== undefined && (bare(prompt) === bare(loop.prompt) || isLoopMessage(prompt));
}

/** What a call does that bears on a review. Quoted text, such as the note of an answer, does nothing. */
export function actsOf({ kind, subject }: Extract<TranscriptEvent, { type: "call" }>): Act[] {
  if (kind !== "command") return [];
  const unquoted = subject.replace(/'[^']*'|"[^"]*"/g, (quoted) =>
    /^.[\w./-]+.$/.test(quoted) ? quoted.slice(1, -1) : "_",
  );
  return unquoted
    .replaceAll("\\\n", " ")
    .split(/[;&|()\n]/)
    .flatMap((command) => actOf(command.trim().replace(/\s+/g, " ")) ?? []);
}

const COMMIT = /^(\w+=\S* |sudo |env |then |do ){0,9}(\S*\/)?git( -[cC] \S+| --\S+){0,9} (commit|push)( |$)/;

function actOf(command: string): Act | undefined {
  if (command.includes(" review ack")) return { type: "ack" };
  if (command.includes(" review answer")) return undefined;
  if (command.includes(" cycle begin")) return { type: "cycle-begin" };
  if (command.includes(" cycle end")) {
    const records = /--records[ =](\S+)/.exec(command)?.[1] ?? "0";
    // A variable's value is not in the transcript.
    return { type: "cycle-end", records: /^\d+$/.test(records) ? Number(records) : 1 };
  }
  return COMMIT.test(command) ? { type: "commit" } : undefined;
}
