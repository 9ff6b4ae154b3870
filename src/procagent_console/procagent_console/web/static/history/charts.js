// For each task: right first time, step times and mistakes. Every bar has its numbers beside it.

import { element } from "../dom.js";
import { api } from "../shell.js";
import { nothingFound } from "./filters.js";
import { bar, counted, duration, label, table } from "./parts.js";

const MOST_DAYS = 14;
const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;
const remark = (text) => element("p", { class: "remark" }, text);

export async function charts(query) {
  const tasks = await api(`history/summary?${query}`);
  return tasks.length ? tasks.map(taskCard) : nothingFound(query);
}

function taskCard(task) {
  const outcomes = Object.entries(task.outcomes).map(([name, count]) => `${count} ${name}`).join(", ");
  const played = task.played ? `; ${task.played} from a recording` : "";
  const part = (title, ...content) => element("div", {}, label(title), ...content);
  return element("section", { class: "card column" },
    element("div", { class: "heading" }, element("h2", {}, task.task_name), remark(`${counted(task.runs, "run")}: ${outcomes}${played}`)),
    part("Step times, slowest first", ...stepTimes(task.steps)),
    element("div", { class: "halves" },
      part("Right first time", ...rightFirstTime(task)),
      element("div", { class: "column" },
        part("Mistakes", commonest(task.mistakes, "Mistake", "bad")),
        part("Rework", commonest(task.rework, "Rework", "flawed")),
        part("Questions asked", commonest(task.questions, "Question", "plain")))));
}

function stepTimes(steps) {
  if (!steps.length) return [remark("No step has been timed yet.")];
  // One run that was left standing must not flatten every bar.
  const whole = Math.max(0.1, ...steps.map((step) => Math.min(step.longest_s, 2 * step.upper_quartile_s)));
  const rows = steps.map((step, place) => [
    step.title,
    bar(whole, [place ? "plain" : "flawed", 0, step.median_s], ["spread", step.lower_quartile_s, step.upper_quartile_s]),
    element("b", {}, duration(step.median_s)),
    `${duration(step.lower_quartile_s)} to ${duration(step.upper_quartile_s)}`, duration(step.longest_s), `${step.timed}`,
  ]);
  return [
    table("plot", ["Step", "Time", "Usual", "Middle half", "Longest", "Timed"], rows),
    remark("The bar is the usual time (the median). Half of the times lie along the thin line."),
  ];
}

function rightFirstTime({ judged, right_first_time, days }) {
  if (!judged) return [remark("No run has ended yet.")];
  const rows = days.slice(-MOST_DAYS).reverse().map((day) => [
    day.date, bar(day.judged, ...(day.right_first_time ? [["good", 0, day.right_first_time]] : [])),
    element("b", {}, percent(day.right_first_time, day.judged)), `${day.right_first_time} of ${day.judged}`,
  ]);
  return [
    element("p", {}, element("b", { class: "figure" }, percent(right_first_time, judged)), ` ${right_first_time} of ${counted(judged, "run")}`),
    table("plot", ["Day", "Right first time", "Share", "Runs"], rows),
    remark(`Completed in order, with no mistake or rework. Failed and interrupted runs do not count.${days.length > MOST_DAYS ? ` The last ${MOST_DAYS} days with runs are shown.` : ""}`),
  ];
}

function commonest(found, heading, kind) {
  if (!found.length) return remark("None.");
  const rows = found.map((one) => [one.text.replace(`${heading}: `, ""), bar(found[0].count, [kind, 0, one.count]), element("b", {}, `${one.count}`), `${one.runs}`]);
  return table("plot common", [heading, "How often", "Times", "Runs"], rows);
}
