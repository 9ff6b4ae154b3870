// A page of the runs that match, and the exports of all of them.

import { element } from "../dom.js";
import { api } from "../shell.js";
import { nothingFound } from "./filters.js";
import { counted, outcome, table } from "./parts.js";

const EXPORTS = { "runs.csv": "Runs (CSV)", "steps.csv": "Steps and values (CSV)", "records.json": "Whole records (JSON)" };

export async function runList(query) {
  const { runs, count, has_more } = await api(`history/runs?${query}`);
  if (!count) return nothingFound(query);
  const downloads = Object.entries(EXPORTS).map(([name, title]) =>
    element("a", { class: "action", href: `api/history/export/${name}?${query}`, download: "" }, title));
  const withStation = query.has("pool") || new Set(runs.map((run) => run.station)).size > 1;
  const rows = runs.map((run) => [
    element("a", { href: `#history/run/${encodeURIComponent(run.id)}` }, run.task_name, run.played ? " (from a recording)" : ""),
    run.started.slice(0, -3), run.serial, run.operator, ...(withStation ? [run.station] : []), run.took, outcome(run),
  ]);
  const pageLink = (title, after) => {
    const next = new URLSearchParams(query);
    after ? next.set("after", after) : next.delete("after");
    return element("a", { class: "action", href: `#history/runs/${next}` }, title);
  };
  return element("section", { class: "card column" },
    element("div", { class: "heading" },
      element("h2", { "aria-live": "polite" }, counted(count, "run")),
      element("div", { class: "actions" }, element("span", {}, count > 1 ? "Export them all:" : "Export:"), ...downloads)),
    table("runs", ["Task", "Started", "Serial number", "Operator", ...(withStation ? ["Station"] : []), "Took", "Outcome"], rows),
    element("div", { class: "actions" },
      ...(query.has("after") ? [pageLink("Newest runs")] : []), ...(has_more ? [pageLink("Older runs", runs.at(-1).id)] : [])));
}
