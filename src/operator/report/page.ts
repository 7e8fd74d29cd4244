import { count, oneLine } from "../../system/text.ts";
import { duration } from "../../system/time.ts";
import { type BotReport, describeTotal, type FullReport, OVERVIEW_HEADINGS, overviewCells } from "./all.ts";
import type { PastOutage, PastPause } from "./history.ts";
import { html, type Markup } from "./html.ts";
import type { Day, Report, Stretch } from "./report.ts";
import { STYLE } from "./style.ts";
import {
  causeName,
  caveats,
  dayName,
  daysSinceStart,
  figures,
  moment,
  ongoing,
  percent,
  periodOf,
  unusualLength,
} from "./words.ts";
import { tokensSection, workSection } from "./work-page.ts";

export function reportPage(report: FullReport): string {
  return page(`${report.name}: ${spanOf(report)}`, botReport(report));
}

export function allReportsPage(bots: readonly BotReport[]): string {
  const reports = bots.flatMap((bot) => ("report" in bot ? bot.report : []));
  const rows = bots.map((bot) =>
    "report" in bot
      ? html`
<tr><th scope="row"><a href="#bot-${bot.report.name}">${bot.name}</a></th>${overviewCells(bot.report).map((cell) => html`<td>${cell}</td>`)}</tr>`
      : html`
<tr><th scope="row">${bot.name}</th><td colspan="4">Cannot be read: ${oneLine(bot.error)}</td></tr>`,
  );
  const [title, span] = [count(bots.length, "bot"), reports[0] ? spanOf(reports[0]) : "the report"];
  return page(
    `${title}: ${span}`,
    html`<header><div><h1>${title} <span>${span}</span></h1><p>${describeTotal(bots)}</p></div></header>
<section><table class="bots">
<thead><tr>${OVERVIEW_HEADINGS.map((text) => html`<th>${text}</th>`)}</tr></thead>
<tbody>${rows}
</tbody>
</table></section>
${reports.map((report) => html`<article id="bot-${report.name}">${botReport(report)}</article>`)}`,
  );
}

/** One page that loads nothing and runs nothing. */
function page(title: string, body: Markup): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<main>
${body}
<footer>Availability is the share of unpaused time outside an outage. Made by opsbot-core.</footer>
</main>
</html>
`.markup;
}

const spanOf = ({ days }: Report) => (days.length === 1 ? "today" : `the last ${days.length} days`);

function botReport(report: FullReport): Markup {
  const now = ongoing(report);
  return html`<header>
  <div><h1>${report.name} <span>${spanOf(report)}</span></h1><p>${periodOf(report)}</p></div>
  ${now && html`<p class="now ${now.state}">${now.text}</p>`}
</header>
<dl class="figures">${figures(report).map(
    ({ label, value, details }) => html`
  <div><dt>${label}</dt><dd class="value">${value}</dd>${details.map((detail) => html`<dd>${detail}</dd>`)}</div>`,
  )}
</dl>
<p class="caveats">${caveats(report).join(" ")}</p>
${report.since < report.to && [timeline(report), workSection(report), tokensSection(report)]}
${report.outages.length > 0 && [causes(report), events("Outages", report.outages, report)]}
${report.pauses.length > 0 && events("Pauses", report.pauses, report)}`;
}

function timeline(report: Report): Markup {
  const key = (name: string, label: string) => html`<li><i class="${name}"></i>${label}</li>`;
  const hours = ["00", "06", "12", "18"].map((hour) => html`<span>${hour}</span>`);
  return html`<section>
<div class="heading"><h2>Day by day</h2><ul class="legend">${[
    key("up", "Running"),
    key("down", "Outage"),
    key("paused", "Paused"),
    key("nudge", "Nudge"),
    key("restart", "Restart"),
  ]}</ul></div>
<table class="days">
<thead><tr><th>Day</th><th><div class="hours">${hours}</div></th><th>Available</th><th class="wide">Down</th><th class="wide">Cycles</th></tr></thead>
<tbody>${daysSinceStart(report)
    .reverse()
    .map((day) => dayRow(day, report))}
</tbody>
</table>
</section>`;
}

function dayRow(day: Day, report: Report): Markup {
  const { timezone } = report;
  const place = (time: number) => share(time - day.from, day.to - day.from);
  const bars = day.stretches.map((stretch) => {
    const style = `left:${place(stretch.from)};width:${share(stretch.to - stretch.from, day.to - day.from)}`;
    const link =
      stretch.state === "down" && html` href="#${report.name}-outages-${report.outages.indexOf(stretch.outage)}"`;
    return html`<a class="${stretch.state}" style="${style}" title="${describe(stretch, timezone)}"${link}></a>`;
  });
  const marks = day.nudges
    .filter(({ kind }) => kind !== "wake")
    .map(
      ({ at, kind }) =>
        html`<i class="${kind}" style="left:${place(at)}" title="${kind}, ${moment(at, timezone)}"></i>`,
    );
  const odd = unusualLength(day);
  return html`
<tr class="${day.down > 0 ? "troubled" : "calm"}"><th scope="row">${dayName(day.from, timezone)}${
    odd && html` <small title="The clocks changed">${odd}</small>`
  }</th><td><div class="track">${bars}${marks}</div></td><td class="share">${percent(day.availability)}</td><td class="wide">${
    day.down > 0 && duration(day.down)
  }</td><td class="wide">${day.cycles}</td></tr>`;
}

function describe(stretch: Stretch, zone: string): string {
  const what =
    stretch.state === "down" ? causeName(stretch.outage.kind) : { up: "Running", paused: "Paused" }[stretch.state];
  return `${what} for ${duration(stretch.to - stretch.from)} from ${moment(stretch.from, zone)}`;
}

function causes(report: Report): Markup {
  const worst = report.causes[0]?.down || 1;
  return html`<section>
<div class="heading"><h2>Time down by cause</h2></div>
<ul class="causes">${report.causes.map(
    ({ kind, outages, down }) => html`
<li><span>${causeName(kind)} <small>${count(outages, "outage")}</small></span><div><i style="width:${share(down, worst)}"></i></div><b>${duration(down)}</b></li>`,
  )}
</ul>
</section>`;
}

function events(title: string, list: readonly (PastOutage | PastPause)[], { name: bot, timezone }: Report): Markup {
  const rows = list.map((event, index) => {
    const [name, note] = "kind" in event ? [causeName(event.kind), event.note] : ["Paused", event.reason];
    return html`
<li id="${bot}-${title.toLowerCase()}-${index}"><time>${moment(event.from, timezone)}</time><p><strong>${name}</strong> <bdi>${oneLine(note, 1000)}</bdi></p><b>${duration(event.to - event.from)}${event.open && " so far"}</b></li>`;
  });
  return html`<section>
<div class="heading"><h2>${title}</h2></div>
<ul class="events">${rows.reverse()}
</ul>
</section>`;
}

function share(part: number, whole: number): string {
  return `${Number(((100 * part) / whole).toFixed(3))}%`;
}
