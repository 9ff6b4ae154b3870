// Draws what the console node sends.

import { $, clock, element, write } from "./dom.js";

const MARKS = { now: "In hand", allowed: "Can begin", done: "Done", owed: "Missed", left_out: "Left out", not_needed: "Only if needed", waiting: "" };

export function showStatus({ connected, run, station }) {
  const running = run?.status === "running";
  const [text, tone] =
    !connected ? ["Not connected", "bad"]
    : station?.capture?.status === "recording" ? ["Capturing", "bad"]
    : running ? (run.paused ? ["Paused", ""] : ["Watching", "good"])
    : !station || station.loading.length || run?.status === "starting" ? ["Loading models", ""]
    : ["Ready", "good"];
  write($("status"), text);
  $("status").className = `pill ${tone}`;
  write($("task"), [station?.name, run?.task || "ProcAgent"].filter(Boolean).join(" \u00b7 "));
  const kept = Object.keys(station?.keeps ?? {}).filter((kind) => station.keeps[kind]);
  $("keeps").hidden = !(connected && kept.length);
  write($("keeps"), `Keeping ${kept.join(" and ")}`);
  $("stop").hidden = $("controls").hidden = !(running && connected);
  $("ask").lastElementChild.disabled = !connected;
  $("choose").hidden = !(connected && station?.tasks.length);
  $("capture").hidden = !(connected && station?.capture) || !$("step").hidden;
}

export function showRun(run) {
  $("step").hidden = $("progress").hidden = !["starting", "running"].includes(run.status);
  for (const name of ["lead", "count", "title", "how"]) write($(name), run[name]);
  document.title = $("step").hidden ? "ProcAgent" : `${run.title} \u00b7 ProcAgent`;
  write($("then"), run.then && `Then: ${run.then}`);
  write($("seen"), run.seen && `Last check: ${run.seen}`);
  $("timer").hidden = !run.timer;
  if (run.timer) {
    const { elapsed_s, remaining_s } = run.timer;
    write($("timer").firstChild, clock(remaining_s));
    Object.assign($("timer").lastChild, { max: elapsed_s + remaining_s || 1, value: elapsed_s });
  }
  write($("pause").firstChild, ($("pause").dataset.say = run.paused ? "Resume" : "Pause"));
  $("countdowns").replaceChildren(...run.countdowns.map(({ title, remaining_s }) =>
    element("li", { class: "spread" }, element("span", {}, title), element("span", { class: "clock" }, clock(remaining_s)))));
  showBriefing(run.briefing);
  showProgress(run.steps);
}

function showBriefing(briefing) {
  const shown = JSON.stringify(briefing);
  if ($("needs").dataset.shown === shown) return; // a screen reader would read it again
  $("needs").dataset.shown = shown;
  const { warnings = [], ...needs } = briefing;
  $("warnings").replaceChildren(...warnings.map((text) => element("li", {}, text)));
  $("needs").replaceChildren(...Object.entries(needs).filter(([, things]) => things.length)
    .flatMap(([name, things]) => [element("dt", {}, name), element("dd", {}, things.join(", "))]));
}

function showProgress(steps) {
  const max = steps.reduce((sum, step) => sum + step.required, 0);
  const value = steps.reduce((sum, step) => sum + Math.min(step.done, step.required), 0);
  Object.assign($("bar"), { max: max || 1, value });
  write($("tally"), `${value} of ${max}`);
  $("steps").replaceChildren(...steps.map(({ title, mark, done, count, optional }) => {
    const facts = [MARKS[mark], optional && "optional", count > 1 && `${done}/${count}`].filter(Boolean).join(" \u00b7 ");
    return element("li", { class: mark }, element("span", {}, title), element("small", {}, facts));
  }));
}

export function showReference(url) {
  $("reference").hidden = !url;
  if (url) $("reference").firstChild.src = url;
}

// Only new lines are added, so that a screen reader reads only those.
export function showTalk(lines) {
  const log = $("lines"), atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  const last = Number(log.lastChild?.dataset.number ?? 0);
  for (const { number, who, kind, text, source } of lines.filter((line) => line.number > last)) {
    log.append(element("p", { class: `${who} ${kind}`, "data-number": number }, text, ...(source ? [element("cite", {}, source)] : [])));
  }
  while (log.children.length > lines.length) log.firstChild.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

export function showTrouble(calls) {
  $("trouble").hidden = !calls.length;
  $("trouble").classList.toggle("urgent", calls.some(({ urgent }) => urgent));
  $("trouble").firstChild.replaceChildren(...calls.map(({ urgent, text }) =>
    element("li", {}, element("b", {}, urgent ? "Urgent, someone may be hurt: " : "Someone is wanted here: "), `\u201c${text}\u201d`)));
}

export function showQuestion(text) {
  $("question").hidden = !text;
  write($("question"), text);
  for (const id of ["yes", "no"]) $(id).classList.toggle("primary", Boolean(text));
}

export function showStation({ tasks, capture, concerns, has_talk_button }, onChoice) {
  $("talk-button").hidden = !has_talk_button;
  const listed = JSON.stringify(tasks);
  if ($("tasks").dataset.listed !== listed) { // redrawing would lose the keyboard's place
    $("tasks").dataset.listed = listed;
    $("tasks").replaceChildren(...tasks.map(({ key, name, about, obstacle }) => {
      const button = element("button", {}, name, element("small", {}, obstacle || about));
      return element("li", {}, Object.assign(button, { disabled: Boolean(obstacle), onclick: () => onChoice(key) }));
    }));
  }
  $("concerns").replaceChildren(...Object.entries(concerns).map(([node, text]) => element("li", {}, `${node}: ${text}`)));
  if (capture) showCapture(capture);
}

function showCapture({ status, packet, problem }) {
  const recording = status === "recording";
  write($("record"), recording ? "Stop capture" : "Start capture");
  Object.assign($("record"), { className: recording ? "danger" : "primary", disabled: status === "loading" });
  write($("packet"),
    recording ? "Do the procedure, and say each step as you begin it."
    : problem ? `${packet} is incomplete: ${problem}`
    : packet ? `Saved ${packet}`
    : "Record a narrated demonstration for procagent teach.");
}

export function showPicture(jpeg) {
  URL.revokeObjectURL($("picture").src);
  $("picture").hidden = !jpeg;
  $("blind").hidden = Boolean(jpeg);
  if (jpeg) $("picture").src = URL.createObjectURL(jpeg);
}
