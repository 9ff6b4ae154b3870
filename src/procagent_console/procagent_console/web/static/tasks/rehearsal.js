// The screen on which a task is tried by typing. It ends its rehearsal when it is left.

import { clock, element } from "../dom.js";
import { button, empty, screen } from "../shell.js";
import { duration } from "./evidence.js";
import { card, heading, sentence } from "./task.js";

const EVENTS = { done: "Done", withdrawn: "Taken back", step_skipped: "Skipped", value: "Accepted", value_rejected: "Not accepted", deadline_passed: "Too late" };

export async function rehearsalScreen(link) {
  const task = await link.call("GET"), body = element("div");
  if (!task.steps.length) body.append(element("div", { class: "card" }, empty(task.problem || "There is nothing to rehearse until it has steps.")));
  else screen(body, () => rehearsal(link, task, body));
  return [heading(link, task, "rehearse"), body];
}

async function rehearsal(link, task, body) {
  const { session, lines } = await link.call("POST", ["rehearsals"]);
  endOnLeaving(link, session);
  const steps = task.steps.filter((step) => !step.undoes), title = (id) => sentence(task.steps.find((step) => step.id === id)?.fields.title ?? id);
  const log = element("div", { class: "talk", role: "log", "aria-label": "The rehearsal", tabindex: 0 });
  const time = element("span", { class: "clock" }), busy = element("p", { class: "hint", role: "status" });
  const add = (kind, ...words) => log.appendChild(element("p", { class: kind }, ...words));
  let queue = Promise.resolve();

  function show(line) {
    if (line.kind === "agent" || line.kind === "person") add(line.kind, line.text, ...(line.source ? [element("cite", {}, line.source)] : []));
    else if (line.kind === "error") add("refusal", sentence(line.text));
    else if (line.kind === "trouble") add("event", "A call for help would show on every page.");
    else if (line.kind === "end") add("event", line.missing.length ? `The run has ended, without: ${line.missing.map(title).join("; ")}` : "The run has ended, with every step done.");
    else if (line.kind in EVENTS && line.step) add("event", `${EVENTS[line.kind]}: ${line.value ?? title(line.step)}`);
    else if (line.kind === "ready") {
      time.textContent = clock(line.t_s);
      for (const row of rows) row.update(line);
    }
    log.scrollTop = log.scrollHeight;
  }

  function turn(text, described) {
    return (queue = queue.then(async () => {
      if (described) add("event", described);
      busy.textContent = "Thinking\u2026";
      try {
        (await link.call("POST", ["rehearsals", session], { text })).lines.forEach(show);
      } catch (error) {
        add("refusal", error.message, " ", button("Start again", () => screen(body, () => rehearsal(link, task, body)))).scrollIntoView({ block: "nearest" });
      }
      busy.textContent = "";
    }));
  }

  const wait = (seconds) => turn(`[wait ${seconds}]`, `${duration(seconds)} later`);
  const rows = steps.map((step) => {
    const seconds = step.fields.evidence?.timer_s, count = element("small");
    const label = seconds ? `Wait ${duration(seconds)}` : "I did this";
    const act = button(label, () => (seconds ? wait(seconds) : turn(`[do ${step.id}]`)), { "aria-label": `${label}: ${title(step.id)}` });
    const row = element("li", { class: "row ends" }, element("span", { class: "named" }, title(step.id), count), act);
    row.update = ({ done, allowed, step: inHand, is_over: isOver }) => {
      const held = steps.find((one) => one.id === inHand)?.fields;
      const isInHand = held?.evidence && done[inHand] < held.count; // what is allowed then comes after it
      const isDone = done[step.id] >= step.fields.count, isDue = !isOver && !isDone && (isInHand ? inHand === step.id : allowed.includes(step.id));
      count.textContent = isDone ? "Done" : [isDue && "Due now", step.fields.count > 1 && `${done[step.id]} of ${step.fields.count} done`].filter(Boolean).join(" \u00b7 ");
      act.className = isDue ? "primary" : "";
      row.classList.toggle("done", isDone);
    };
    return row;
  });

  const words = element("input", { maxlength: 500, autocomplete: "off", enterkeyhint: "send", "aria-label": "What the operator says", placeholder: "next, a value or a question" });
  const form = element("form", { class: "row fill" }, words, element("button", {}, "Say it"));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (words.value.trim()) turn(words.value);
    words.value = "";
  };
  const again = button("Start over", async () => {
    await queue;
    log.replaceChildren();
    await turn("[new]");
  });
  lines.forEach(show);
  const help = element("p", { class: "hint" }, "Play the operator, mistakes and all. Nothing is recorded, and the clock moves only when you wait.");
  const controls = element("div", { class: "row ends" }, element("div", { class: "row" }, button("Wait a minute", () => wait(60)), again), time);
  return element("div", { class: "two wide-first" }, card("Rehearsal", help, log, busy, form), card("What you do", element("ol", { class: "rows doing" }, ...rows), controls));
}

function endOnLeaving(link, session) {
  const end = () => {
    for (const name of ["hashchange", "pagehide"]) window.removeEventListener(name, end);
    fetch(`api/${link.path("rehearsals", session)}`, { method: "DELETE", keepalive: true }).catch(() => {}); // it also ends when left alone
  };
  for (const name of ["hashchange", "pagehide"]) window.addEventListener(name, end);
  if (!link.root.isConnected) end();
}
