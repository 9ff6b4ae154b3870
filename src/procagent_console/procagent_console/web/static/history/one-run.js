// One run: who did what, its timeline and its evidence; and printing, amending and deleting it.

import { element, write } from "../dom.js";
import { api, button, confirm, notice, screen } from "../shell.js";
import { label, outcome } from "./parts.js";
import { Player } from "./player.js";
import { events, frames, lengthOf, timeline } from "./timeline.js";

const isFinePrint = ([name]) => name === "Run" || name.endsWith("SHA-256");
const card = (...content) => element("section", { class: "card" }, ...content);
const remark = (text) => element("p", { class: "remark" }, text);

// `list` is the address to go to once it is deleted.
export function oneRun(root, id, list) {
  const path = `history/runs/${id}`;
  const load = () => screen(root, async () => {
    const run = await api(path), form = amendment(run, path, () => load().then(() => root.querySelector(".amend")?.focus()));
    return [heading(run, path, form, list), form, body(run, `api/${path}`)];
  });
  return load();
}

function heading(run, path, form, list) {
  const print = () => {
    const page = window.open(`api/${path}/print`);
    if (!page) throw new Error("The browser has blocked the page to print. Allow pop-ups for this address.");
    page.addEventListener("load", () => page.print());
  };
  const amend = () => {
    form.hidden = false;
    form.elements.operator.focus();
  };
  const remove = async () => {
    const words = "Its record, pictures and sound go for good, with any proposal that was learnt from it. This cannot be undone.";
    if (!await confirm("Delete this run?", words, "Delete it", "Keep it")) return;
    const { warning } = await api(path, "DELETE");
    location.replace(list);
    notice(warning || "The run has been deleted.");
  };
  return element("div", { class: "heading" },
    element("div", {}, element("h2", {}, run.serial ? `${run.task_name} \u00b7 ${run.serial}` : run.task_name), outcome(run)),
    element("div", { class: "actions" }, button("Print", print), button("Amend", amend, { class: "amend" }), button("Delete", remove)));
}

function amendment(run, path, onSaved) {
  const field = (title, name) => element("label", {}, title, element("input", { name, value: run[name] ?? "", maxlength: name === "note" ? 2000 : 100, autocomplete: "off" }));
  const save = element("button", { class: "primary" }, "Save"), failure = element("p", { class: "wrong", role: "alert" });
  const cancel = button("Cancel", () => {
    form.reset();
    form.hidden = true;
    form.parentElement.querySelector(".amend").focus();
  });
  const form = element("form", { class: "card", "aria-label": "Amend this run", hidden: "" },
    element("div", { class: "fields" }, field("Operator", "operator"), field("Serial number", "serial"), field("Note", "note")),
    element("div", { class: "actions" }, save, cancel, remark("What the record said before stays in it."), failure));
  form.onsubmit = async (event) => {
    event.preventDefault();
    save.disabled = true;
    try {
      await api(path, "PATCH", Object.fromEntries([...new FormData(form)].filter(([name, text]) => text !== run[name])));
      onSaved();
    } catch (error) {
      write(failure, error.message);
      save.disabled = false;
    }
  };
  return form;
}

function body(run, address) {
  const { media } = run, root = element("div", { class: "column" }), whole = lengthOf(run);
  const movePlayhead = (stamp) => {
    for (const line of root.querySelectorAll(".playhead")) line.setAttribute("x", `${(100 * (stamp - (run.origin_s ?? 0))) / whole}%`);
  };
  const player = media.pictures.length || media.sound.length ? new Player(address, media, movePlayhead) : null;
  const notable = run.entries.filter((entry) => entry.is_notable);
  const known = Object.entries({ ...run.facts, Took: run.took }).filter(([name, text]) => text && name !== "Outcome");
  const facts = (pairs) => element("dl", {}, ...pairs.flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]));
  const folded = (title, content) => element("details", {}, element("summary", {}, title), content);
  root.append(
    element("div", { class: "halves" },
      card(label("Recording"), ...(player ? [player.root] : []), remark(media.note)),
      element("div", { class: "column" },
        card(label("Record"), facts(known.filter((one) => !isFinePrint(one))), folded("Identifiers", facts(known.filter(isFinePrint)))),
        card(label("What happened"), notable.length ? events(notable, player) : remark("No mistakes, rework, questions or calls for help."),
          folded("Every entry", events(run.entries, player))))),
    card(label("Timeline"), run.steps.length ? timeline(run, player) : remark("No step was begun.")),
    ...(media.pictures.length ? [card(label("Each step and mistake"), frames(run, address, player))] : []));
  return root;
}
