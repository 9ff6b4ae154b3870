// What the three places share: calls to the server, the states of a screen, dialogs and notices.

import { $, element, write } from "./dom.js";

const NOTICE_MS = 10000, POLL_MS = 700;
const UNREACHABLE = "The station cannot be reached.";
let noticeTimer;

// JSON from api/PATH. A refusal is thrown as an Error with the server's words, its status and its content.
export async function api(path, method = "GET", body = undefined) {
  const response = await fetch(`api/${path}`, { method, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const content = await response.json().catch(() => ({}));
  if (response.ok) return content;
  throw Object.assign(new Error(content.error ?? "The station could not do that."), { status: response.status, content });
}

// Fills `root` with the nodes that `load` gives. Meanwhile it says so, and after a failure it offers to try again.
export async function screen(root, load) {
  const turn = (root.turn = {});
  root.replaceChildren(element("p", { class: "state loading", role: "status" }, "Loading\u2026"));
  let nodes;
  try {
    nodes = [await load()].flat();
  } catch (error) {
    const again = button("Try again", () => screen(root, load));
    nodes = [element("div", { class: "state failed", role: "alert" }, element("p", {}, error.message), again)];
  }
  if (root.turn === turn) root.replaceChildren(...nodes);
}

export function empty(...children) {
  return element("p", { class: "state" }, ...children);
}

// It takes no second press while its work is under way, nor that of a double click. A failure becomes a notice.
export function button(label, work, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.onclick = async (event) => {
    if (event.detail > 1 || made.ariaBusy) return;
    made.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      notice(error.message);
    }
    made.ariaBusy = null;
  };
  return made;
}

export function notice(text, lasting = false) {
  clearTimeout(noticeTimer);
  $("notice").hidden = !text;
  write($("notice"), text);
  if (!lasting) noticeTimer = setTimeout(() => ($("notice").hidden = true), NOTICE_MS);
}

// Whether they chose to go ahead.
export function confirm(title, text, goAhead, stay = "Cancel") {
  const dialog = $("confirm");
  for (const [part, words] of Object.entries({ title, text, stay, go: goAhead })) write($(`confirm-${part}`), words);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "go")));
}

// Shows a job of web/jobs.py in `root` until it is over, and gives it back. GET on `path` reads it, DELETE cancels it.
export async function followJob(root, path) {
  const words = element("p", { role: "status" });
  const cancel = button("Cancel", () => api(path, "DELETE"));
  root.replaceChildren(element("div", { class: "spread" }, words, cancel), element("progress", { "aria-label": "Work under way" }));
  for (let job; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    if (job && !root.isConnected) return job;
    try {
      job = await api(path);
    } catch (error) {
      if (error.status) throw error;
      write(words, error.message);
      continue;
    }
    if (job.status !== "running") return job;
    write(words, job.progress ? `${job.title}: ${job.progress}` : `${job.title}\u2026`);
  }
}
