// The filters above the list and the charts. They are kept in the address, so they outlast a reload and Back.

import { element } from "../dom.js";
import { api, button, screen } from "../shell.js";
import { capital } from "./parts.js";

const TYPING_MS = 350;

// The form, and beneath it what `results` makes of its query. `onChange` is told each new query.
export async function searchable(tab, query, results, onChange) {
  const inPool = Boolean(query.get("pool"));
  // If the pool is away, the results say so, and the form still leads back to this station.
  const choices = await api(`history/choices?pool=${inPool ? 1 : ""}`).catch((error) => (inPool ? api("history/choices") : Promise.reject(error)));
  const form = element("form", { class: "card fields", role: "search", "aria-label": "Filters" }, ...fields(choices, query));
  const found = element("div", { class: "column" });
  const load = () => screen(found, () => results(query));
  let shown = queryOf(form), typing;

  function apply() {
    const wanted = queryOf(form);
    if (!form.isConnected || !form.checkValidity() || `${wanted}` === `${shown}`) return;
    if (Boolean(wanted.get("pool")) !== inPool) {
      location.hash = `history/${tab}/${wanted}`; // which has other choices
      return;
    }
    query = shown = wanted;
    history.pushState(null, "", `#history/${tab}/${query}`); // so that the form stays, and keeps the focus
    onChange(query);
    load();
  }

  form.append(button("Clear filters", () => {
    for (const field of form.querySelectorAll("[name]:not([name=pool])")) field.value = "";
    apply();
  }, { class: "quiet" }));
  form.oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(apply, target.tagName === "INPUT" ? TYPING_MS : 0);
  };
  load();
  return [form, found];
}

function queryOf(form) {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
}

function fields(choices, query) {
  const field = (title, control) => element("label", {}, title, control);
  const input = (name, attributes) => element("input", { name, value: query.get(name) ?? "", ...attributes });
  const day = (name) => input(name, { type: "date", min: "1970-01-01", max: "2999-12-31" });
  const select = (name, any, pairs) => {
    const chosen = query.get(name) ?? "", options = new Map([["", any], ...pairs]);
    if (!options.has(chosen)) options.set(chosen, chosen);
    const made = element("select", { name }, ...[...options].map(([value, text]) => element("option", { value }, text)));
    return Object.assign(made, { value: chosen });
  };
  const plain = (names) => names.map((name) => [name, name]);
  return [
    field("Serial number", input("serial", { type: "search", placeholder: "Any part", autocomplete: "off", maxlength: 100 })),
    field("Task", select("task", "All tasks", choices.tasks)),
    field("Operator", select("operator", "Anyone", plain(choices.operators))),
    field("Outcome", select("outcome", "Any", choices.outcomes.map((one) => [one, capital(one)]))),
    field("From", day("since")),
    field("To", day("until")),
    ...(choices.has_pool || query.get("pool") ? [field("Records of", select("pool", "This station", [["1", "All stations"]]))] : []),
    ...(choices.stations.length > 1 || query.get("station") ? [field("Station", select("station", "Any", plain(choices.stations)))] : []),
  ];
}

export function nothingFound(query) {
  const isFiltered = [...query.keys()].some((name) => !["pool", "after"].includes(name));
  const words = isFiltered
    ? ["No run matches these filters."]
    : ["No run has been recorded yet. Start a task under ", element("a", { href: "#run" }, "Run"), ", and it appears here."];
  return element("p", { class: "card state", role: "status" }, ...words);
}
