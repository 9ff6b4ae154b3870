// Small pieces that the screens of History share.

import { element } from "../dom.js";

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const label = (text, tag = "h3") => element(tag, { class: "label" }, text);

export function duration(seconds) {
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export function outcome(run) {
  const kinds = { completed: run.right_first_time ? "good" : "flawed", incomplete: "bad", failed: "bad" };
  return element("span", { class: `outcome ${kinds[run.outcome] ?? ""}` }, capital(run.outcome_words));
}

// A row's first cell is its heading. On a phone each row is a block, and each cell shows its column's name.
export function table(kind, headings, rows) {
  const cell = (content, column) => element(column ? "td" : "th", column ? { "data-name": headings[column] } : { scope: "row" }, content);
  const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map((row) => element("tr", {}, ...row.map(cell)));
  return element("table", { class: kind }, element("thead", {}, head), element("tbody", {}, ...body));
}

// Spans of [kind, from, to] on a scale up to `whole`. It is hidden from screen readers, so put the numbers beside it.
export function bar(whole, ...spans) {
  const drawn = spans.map(([kind, from, to]) => {
    const width = Math.max(0.8, (100 * (to - from)) / whole), x = Math.min(100 - width, (100 * from) / whole);
    return element("rect", { class: kind, x: `${x}%`, width: `${width}%`, height: "100%", rx: 2 });
  });
  return element("svg", { class: "bar", "aria-hidden": true }, ...drawn);
}
