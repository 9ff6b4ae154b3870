// The History place: #history/runs/FILTERS, #history/charts/FILTERS, #history/learning and #history/run/ID.

import { element } from "../dom.js";
import { screen } from "../shell.js";
import { charts } from "./charts.js";
import { searchable } from "./filters.js";
import { learning } from "./learning.js";
import { oneRun } from "./one-run.js";
import { runList } from "./run-list.js";

const TABS = { runs: "Runs", charts: "Charts", learning: "What the runs have taught" };
let lastSearch = new URLSearchParams(); // kept while a run or another tab is on show

export function show(root, [name, rest = ""]) {
  const body = element("div", { class: "column" });
  if (name === "run") {
    const list = `#history/runs/${lastSearch}`;
    root.append(element("a", { href: list, class: "back" }, "\u2190 Back to the runs"), body);
    return oneRun(body, rest, list);
  }
  const tab = Object.hasOwn(TABS, name) ? name : "runs";
  const tabs = element("nav", { class: "tabs", "aria-label": "History" });
  const remember = (query) => {
    lastSearch = query;
    const filters = new URLSearchParams(query);
    filters.delete("after");
    tabs.replaceChildren(...Object.entries(TABS).map(([one, title]) =>
      element("a", { href: `#history/${one}/${filters}`, "aria-current": one === tab ? "page" : "false" }, title)));
  };
  remember(new URLSearchParams(rest));
  root.append(tabs, body);
  if (tab === "learning") return screen(body, learning);
  return screen(body, () => searchable(tab, lastSearch, tab === "charts" ? charts : runList, remember));
}
