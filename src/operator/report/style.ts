import { html } from "./html.ts";

// The states differ in lightness, height or pattern as well as in hue, for colour-blind readers and for paper.
export const STYLE = html`
:root {
  color-scheme: light dark;
  --page: #f5f6f4; --card: #fff; --line: #e4e7e4; --ink: #17201c; --soft: #5f6b65; --empty: #f0f2f0;
  --up: #a3d9bf; --down: #d03434; --paused: #a9b4c6;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0e1211; --card: #161c1a; --line: #27302d; --ink: #e9efec; --soft: #94a19b; --empty: #1d2422;
    --up: #27664e; --down: #ff7369; --paused: #62708a;
  }
}
* { box-sizing: border-box; margin: 0; padding: 0; print-color-adjust: exact; }
body { background: var(--page); color: var(--ink); font: 15px/1.45 Inter, system-ui, sans-serif; }
main { max-width: 1000px; margin: auto; padding: 48px 24px; }
ul { list-style: none; }
table, time, b { font-variant-numeric: tabular-nums; }
small, dt, dd, time, footer, header p, h1 span, .caveats, .legend, .events bdi { color: var(--soft); }

header, .heading { display: flex; flex-wrap: wrap; gap: 8px 24px; justify-content: space-between; align-items: center; }
h1 { font-size: 28px; line-height: 1.25; letter-spacing: -.02em; margin-bottom: 4px; overflow-wrap: anywhere; }
h1 span { font-weight: 400; margin-left: 4px; }
h2 { font-size: 16px; font-weight: 600; }
.now { padding: 6px 14px; border: 1.5px solid; border-radius: 99px; font-weight: 600; }
.now.down { color: var(--down); }
footer, .caveats { font-size: 13px; margin: 12px 4px 0; }
footer { margin-top: 24px; }

section, .figures { background: var(--card); border: 1px solid var(--line); border-radius: 14px; margin-top: 20px; }
section { padding: 20px 24px; }
.heading { margin-bottom: 14px; }
.figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1px; margin-top: 28px; background: var(--line); overflow: hidden; }
.figures div { background: var(--card); padding: 20px 24px; font-size: 13px; }
.value { color: var(--ink); font-size: 32px; font-weight: 650; letter-spacing: -.03em; }

.legend { display: flex; flex-wrap: wrap; gap: 4px 16px; font-size: 13px; }
.legend li { display: flex; align-items: center; gap: 6px; }
.legend i { width: 12px; height: 12px; border-radius: 3px; }
a.up, i.up { background: var(--up); }
a.down, i.down { background: var(--down); }
a.paused, i.paused { background: repeating-linear-gradient(135deg, var(--paused) 0 2px, var(--empty) 2px 5px); }
i.nudge, i.restart { width: 6px; height: 6px; border-radius: 50%; background: var(--ink); }
i.restart { border-radius: 0; rotate: 45deg; background: var(--card); outline: 1.5px solid var(--ink); }

.days { width: 100%; border-collapse: collapse; font-size: 13px; white-space: nowrap; }
.days th { font-weight: 400; color: var(--soft); }
.days tr > * { padding: 5px 0 5px 18px; text-align: right; }
.days tr > :first-child { padding-left: 0; text-align: left; }
.days tr > :nth-child(2) { width: 100%; }
.days thead { font-size: 12px; }
.days small { font-size: 10px; padding: 1px 4px; border: 1px solid var(--line); border-radius: 4px; }
.calm td, .days td:last-child { color: var(--soft); }
.troubled th, .troubled .share { color: var(--ink); font-weight: 600; }
.hours { display: grid; grid-template-columns: repeat(4, 1fr); text-align: left; }
.track { position: relative; height: 14px; background: var(--empty); }
.track > * { position: absolute; top: 0; }
.track a { height: 100%; }
.track a.down { z-index: 1; top: -3px; height: 17px; min-width: 4px; border-radius: 2px; }
.track i { z-index: 2; top: 100%; translate: -50% -40%; }
.track::after {
  content: ""; position: absolute; inset: 0 -1px 0 0; pointer-events: none;
  background: linear-gradient(to left, var(--card) 1px, transparent 1px) 0 0 / 25% 100%;
}

.causes li, .events li { display: grid; gap: 2px 18px; font-size: 14px; overflow-wrap: anywhere; }
.causes li { grid-template-columns: 250px 1fr 100px; align-items: center; padding: 5px 0; }
.causes small { font-size: 13px; margin-left: 4px; }
.causes i { display: block; height: 8px; min-width: 2px; border-radius: 4px; background: var(--down); }
.events li { grid-template-columns: 135px 1fr auto; padding: 10px 0; border-top: 1px solid var(--line); }
.events li:last-child { padding-bottom: 0; }
.events li:target { background: var(--empty); box-shadow: -8px 0 var(--empty), -11px 0 var(--down), 8px 0 var(--empty); }
.events strong { margin-right: 6px; }
b, strong { font-weight: 600; }
b { text-align: right; white-space: nowrap; }

.tokens i { display: block; height: 8px; min-width: 2px; border-radius: 4px; background: var(--paused); }
.tokens td { color: var(--soft); }
.tokens b { color: var(--ink); }
.events .item { display: block; margin-top: 2px; font-size: 13px; }
code { font: 12px ui-monospace, monospace; padding: 1px 5px; border-radius: 4px; background: var(--empty); }
summary { margin: 10px 0 0; padding: 10px 0 0; border-top: 1px solid var(--line); color: var(--soft); font-size: 13px; cursor: pointer; }
details[open] summary { padding-bottom: 10px; }

article { margin-top: 56px; }
.bots { width: 100%; border-collapse: collapse; font-size: 14px; }
.bots tr > * { padding: 8px 0 8px 12px; text-align: right; }
.bots tr > :first-child { padding-left: 0; text-align: left; }
.bots thead th { padding-top: 0; font-size: 12px; font-weight: 400; color: var(--soft); }
.bots tbody tr { border-top: 1px solid var(--line); }
.bots [colspan] { color: var(--down); overflow-wrap: anywhere; }
.bots a { color: inherit; }

@media (max-width: 760px) {
  main { padding: 24px 12px; }
  section, .figures div { padding: 16px 14px; }
  .figures { grid-template-columns: 1fr 1fr; margin-top: 20px; }
  h1, .value { font-size: 24px; }
  header p { font-size: 13px; }
  .wide { display: none; }
  .days, .legend { font-size: 12px; column-gap: 9px; }
  .days tr > * { padding-left: 10px; }
  .days small { display: table; }
  .causes li, .events li { grid-template-columns: 1fr auto; }
  .causes div, .events p { grid-area: 2 / 1 / auto / -1; }
  .events bdi { display: block; }
}
`;
