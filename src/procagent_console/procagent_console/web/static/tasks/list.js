// The list of tasks, and the start of a new one.

import { element } from "../dom.js";
import { api, button, empty } from "../shell.js";
import { card, choice, counted, field, statusPill } from "./task.js";

export async function listScreen() {
  const { tasks, shipped } = await api("tasks/");
  const rows = tasks.length
    ? element("ul", { class: "rows" }, ...tasks.map(row))
    : empty("There are no tasks here yet. Name your first one, then give it a work instruction or show it the job.");
  return [element("h2", { class: "unseen" }, "Tasks"), element("div", { class: "two wide-first" }, card("This station's tasks", rows), newTask(shipped))];
}

function row(task) {
  const tab = task.step_count || task.problem ? "steps" : "sources";
  const name = element("a", { href: `#tasks/${encodeURIComponent(task.key)}/${tab}` }, task.name);
  const detail = task.problem || (task.step_count ? counted(task.step_count, "step") : "Waiting for a document or takes");
  return element("li", { class: "row ends" }, element("div", { class: "named" }, name, element("small", {}, detail)), statusPill(task));
}

function newTask(shipped) {
  const name = element("input", { maxlength: 100, autocomplete: "off" });
  const examples = shipped.map((one) => [one.key, `A copy of: ${one.name}`]);
  const start = choice([["", "A document, videos or takes"], ...examples], "");
  const refusal = element("p", { class: "refusal", role: "alert" });
  const create = button("Create task", async () => {
    try {
      const { key } = await api("tasks/", "POST", { name: name.value, copy_of: start.value });
      location.hash = `#tasks/${encodeURIComponent(key)}/${start.value ? "steps" : "sources"}`;
    } catch (error) {
      refusal.textContent = error.message;
      name.focus();
    }
  }, { class: "primary" });
  name.onkeydown = (event) => event.key === "Enter" && create.click();
  return card("New task", field("Name of the task", name), field("Start from", start), refusal, create);
}
