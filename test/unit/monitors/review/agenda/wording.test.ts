import { expect, test } from "vitest";
import { listIn } from "../../../../../monitors/review/agenda/lists.ts";
import { asksOneByOne, callsFinished } from "../../../../../monitors/review/agenda/phrases.ts";

test.for([
  ["1. login\n2. pay\nOne by one.", ["login", "pay"]],
  ["Two things:\r\n\r\n- login\r\n  on phones\r\n\r\n- pay", ["login\n  on phones", "pay"]],
  ["1. login\n   1. form\n   2. reset\n2. pay", ["login\n   1. form\n   2. reset", "pay"]],
  ["### 1. Login\nIt is slow.\n\n### 2. Pay\n- card\n- cash", ["Login", "Pay"]],
  ["**1. Login** is slow\n**2. Pay** fails", ["**Login** is slow", "**Pay** fails"]],
  ["一、登录\n二、支付", ["登录", "支付"]],
  ["Take 1) login, 2) pay on 3.5 and 3) refunds. Go one by one.", ["login", "pay on 3.5 and", "refunds"]],
  ["1.登录 2.支付，逐条过", ["登录", "支付"]],
  ["问题清单：登录、支付、退款。我们逐一过", ["登录", "支付", "退款"]],
  ["问题如下：登录慢，很慢；支付失败，挨个看", ["登录慢，很慢", "支付失败"]],
  ["The issues are: login, pay and refunds. One at a time, please.", ["login", "pay", "refunds"]],
  ["Warning: big repo, slow tests. Fix the errors one by one.", undefined],
  ["1. only this", undefined],
  ["Update from 1.2 to 2.0, one by one.", undefined],
] as const)("%j holds the list %j", ([text, items]) => {
  expect(listIn(text)?.items).toEqual(items);
});

test.for([
  ["Let's go through them one by one", true],
  ["Can we take these one item at a time?", true],
  ["我们逐条讨论", true],
  ["挨个看", true],
  ["请分别逐条讨论", true],
  ["Don't forget to go through these one by one", true],
  ["Don't go through them one by one", false],
  ["不用逐一过", false],
  ["> one by one", false],
  ["continue", false],
] as const)("%j asks for one by one: %s", ([text, asks]) => {
  expect(asksOneByOne(text)).toBe(asks);
});

test.for([
  ["pay", "Item 2 is done. Shall we go on?", true],
  ["pay", "**Pay** is now fixed, but refunds are not.", true],
  ["pay: the card form", "That settles it. The second item is finished.", true],
  ["支付", "支付做完了。", true],
  ["支付", "第二项验收通过", true],
  ["支付", "这一项没问题了，下一个？\n这条结论已确定", true],
  ["支付", "支付没问题了", true],
  ["pay", "I have fixed pay in the form.", true],
  ["pay", "The pay page uses a fixed timeout of 5s. Which do you prefer?", false],
  ["pay", "This issue is caused by a closed connection.", false],
  ["支付", "第2项：支付的问题是已处理的请求被重复提交。", false],
  ["pay", "Is item 2 done?", false],
  ["pay", "Pay is not done yet.", false],
  ["pay", "Once pay is done we go on.", false],
  ["pay", "Item 1 is done. Item 21 is done.", false],
  ["pay", "The payload is fixed.", false],
  ["pay", "I looked at pay. The build is finished.", false],
  ["支付", "支付的完成度是八成", false],
  ["支付", "支付的解决方案如下", false],
  ["支付", "支付做完了吗", false],
  ["支付", "支付还没做完了结", false],
  ["支付", "看了支付，代码补全已完成", false],
] as const)("of the second item %j, %j says that it is finished: %s", ([item, answer, finished]) => {
  expect(callsFinished(answer, 2, item)).toBe(finished);
});
