import { shortCount } from "../../agent/usage/usage.ts";
import { TOKEN_KINDS } from "../../clients/tokens.ts";
import { count, oneLine } from "../../system/text.ts";
import { type Cost, KIND_NAMES, shortCost } from "../cost.ts";
import type { FullReport } from "./all.ts";
import { html, type Markup } from "./html.ts";
import { dayName, moment } from "./words.ts";
import { busyCycles, headlineOf, type WorkedCycle } from "./work.ts";

const LISTED = 200;
/** The cycles beyond these are folded away. */
const UNFOLDED = 8;

export function tokensSection({ work, days, timezone }: FullReport): Markup {
  const cells = (cost: Cost) => [
    TOKEN_KINDS.map((kind) => html`<td class="wide">${cost !== "unknown" && shortCount(cost[kind])}</td>`),
    html`<td><b>${shortCost(cost)}</b></td>`,
  ];
  const weightOf = (cost: Cost) => (cost === "unknown" ? 0 : cost.weighted);
  const most = Math.max(1, ...[...work.days.values()].map(weightOf));
  const rows = days.flatMap(({ date, from }) => {
    const cost = work.days.get(date);
    if (!cost) return [];
    const bar = weightOf(cost) > 0 && html`<i style="width:${((100 * weightOf(cost)) / most).toFixed(1)}%"></i>`;
    return html`
<tr><th scope="row">${dayName(from, timezone)}</th><td>${bar}</td>${cells(cost)}</tr>`;
  });
  return html`<section>
<div class="heading"><h2>Tokens</h2><b>${shortCost(work.tokens, "weighted")}</b></div>
<table class="days tokens">
<thead><tr><th>Day</th><th></th>${TOKEN_KINDS.map((kind) => html`<th class="wide">${KIND_NAMES[kind]}</th>`)}<th>Weighted</th></tr></thead>
<tbody>${rows.reverse()}
</tbody>
</table>
${work.unknown.map((why) => html`<p class="caveats">Unknown: ${oneLine(why)}.</p>`)}
</section>`;
}

export function workSection({ work, timezone }: FullReport): Markup | false {
  const busy = busyCycles(work);
  const rows = busy
    .slice(-LISTED)
    .reverse()
    .map((cycle) => cycleRow(cycle, timezone));
  const earlier = rows.slice(UNFOLDED);
  return (
    busy.length > 0 &&
    html`<section>
<div class="heading"><h2>What it did</h2><small>${busy.length > LISTED && `the last ${LISTED} of `}${count(busy.length, "cycle")} with work</small></div>
<ul class="events">${rows.slice(0, UNFOLDED)}
</ul>
${earlier.length > 0 && html`<details><summary>${earlier.length} earlier</summary><ul class="events">${earlier}</ul></details>`}
</section>`
  );
}

function cycleRow(cycle: WorkedCycle, zone: string): Markup {
  const items = (cycle.items ?? []).map(({ key, text }) => html`<bdi class="item"><code>${key}</code> ${text}</bdi>`);
  return html`
<li><time>${moment(cycle.at, zone)}</time><p><strong dir="auto">${oneLine(headlineOf(cycle), 1000)}</strong>${items}</p><b>${shortCost(cycle.tokens)}</b></li>`;
}
