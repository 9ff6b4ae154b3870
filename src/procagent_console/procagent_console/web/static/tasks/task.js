// What a task's screens share: its addresses, its heading, and the showing of its job.

import { element } from "../dom.js";
import { api, followJob } from "../shell.js";

const TABS = { sources: "Sources", steps: "Steps", rehearse: "Rehearse" };

export class TaskLink {
  constructor(key, root) {
    Object.assign(this, { root, key: encodeURIComponent(key) });
  }

  path(...parts) {
    return [`tasks/${this.key}`, ...parts.map(encodeURIComponent)].join("/");
  }

  call(method, parts = [], body = undefined) {
    return api(this.path(...parts), method, body);
  }

  hash(tab) {
    return `#tasks/${this.key}/${tab}`;
  }

  // Not if the person has gone elsewhere meanwhile.
  go(tab) {
    if (this.root.isConnected) location.hash = this.hash(tab);
  }
}

export function statusPill(task) {
  const pill = (words, kind = "") => element("span", { class: `pill ${kind}` }, words);
  if (task.problem) return pill("Cannot be read", "bad");
  if (task.work) return pill(task.work === "Teaching" ? "Being taught" : "Being fitted", "busy");
  if (task.version) return task.is_draft ? pill(`Version ${task.version} in use, with a draft`, "busy") : pill(`Approved, version ${task.version}`, "good");
  return pill(task.is_draft ? "Draft, not yet approved" : "No steps yet");
}

export function heading(link, task, current, ...actions) {
  const tabs = Object.entries(TABS).map(([tab, words]) =>
    element("a", { href: link.hash(tab), ...(tab === current && { "aria-current": "page" }) }, words));
  return element("div", { class: "task-head" },
    element("div", { class: "row" }, element("a", { href: "#tasks", class: "back" }, "All tasks"), element("h2", {}, task.name), statusPill(task)),
    element("div", { class: "row ends" }, element("nav", { class: "tabs", "aria-label": "This task" }, ...tabs), element("div", { class: "row" }, ...actions)));
}

export function card(title, ...children) {
  return element("section", { class: "card stack", "aria-label": title }, element("h3", { class: "label" }, title), ...children);
}

export function field(words, control, hint = "") {
  return element("label", { class: "field" }, element("span", {}, words), control, ...(hint ? [element("small", {}, hint)] : []));
}

export function tick(words, checked, attributes = {}) {
  const input = Object.assign(element("input", { type: "checkbox", ...attributes }), { checked });
  return Object.assign(element("label", { class: "tick" }, input, words), { input });
}

export function choice(options, value) {
  const select = element("select", {}, ...options.map(([key, words]) => element("option", { value: key }, words)));
  return Object.assign(select, { value });
}

export function bullets(lines, attributes = {}) {
  return element("ul", { class: "bullets", ...attributes }, ...lines.map((line) => element("li", {}, line)));
}

export function folded(title, ...children) {
  return element("details", {}, element("summary", {}, title), ...children);
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function takeName(take) {
  if (!take.recorded_at) return take.name;
  return `Recorded ${new Date(take.recorded_at).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" })}`;
}

// Shows the task's job in `panel` until it is over, and gives it back.
export async function follow(link, panel) {
  panel.hidden = false;
  const job = await followJob(panel, link.path("job")).catch((error) => ({ status: "failed", error: error.message }));
  panel.hidden = true;
  return job;
}
