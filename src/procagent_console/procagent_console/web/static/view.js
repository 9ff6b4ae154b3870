// Draws what the console node sends.

import { $, clock, element, write } from "./dom.js";
import { button } from "./shell.js";

const MARKS = { now: "In hand", allowed: "Can begin", done: "Done", owed: "Missed", left_out: "Left out", not_needed: "Only if needed", waiting: "" };

const isUnderWay = (run) => ["starting", "running"].includes(run?.status);

function statusOf({ connected, run, station }) {
  if (!connected) return ["Not connected", "bad"];
  if (station?.capture?.status === "recording") return ["Capturing", "bad"];
  if (run?.status !== "running") return !station || station.loading.length || isUnderWay(run) ? ["Getting ready", ""] : ["Ready", "good"];
  if (run.paused) return ["Paused", ""];
  if (!run.needs_camera) return ["On your word", "good"];
  return station?.sees ? ["Watching", "good"] : ["No picture", "bad"];
}

export function showStatus(known, place) {
  const { connected, run, station } = known, running = connected && run?.status === "running";
  const [text, tone] = statusOf(known), kept = Object.keys(station?.keeps ?? {}).filter((kind) => station.keeps[kind]);
  write($("status"), text);
  $("status").className = `pill ${tone}`;
  $("keeps").hidden = !(connected && kept.length);
  write($("keeps"), `Keeping ${kept.join(" and ")}`);
  write($("task"), [station?.name, isUnderWay(run) ? run.task : "ProcAgent"].filter(Boolean).join(" \u00b7 "));
  if (place === "run") document.title = isUnderWay(run) ? `${run.title} \u00b7 ProcAgent` : "ProcAgent";
  $("stop").hidden = $("controls").hidden = !running;
  $("asking").hidden = !(connected && known.question);
  $("ask").lastElementChild.disabled = !connected;
  $("choose").hidden = !(connected && station?.tasks);
  $("capture").hidden = !(connected && station?.capture && !known.access?.is_operator) || isUnderWay(run);
  $("waiting").hidden = ["step", "choose", "capture", "report"].some((id) => !$(id).hidden);
  write($("waiting"), connected ? "The station is getting ready\u2026" : "Not connected to the station.");
  $("offer").hidden = !(running && station?.devices.camera === null && (run.needs_camera || station.wants_pictures));
  write($("offer").firstElementChild, run?.needs_camera ? "The camera is off, so your work is not being watched." : "The camera is off, so no pictures are being kept.");
}

export function showRun(run, onOption) {
  $("step").hidden = $("progress").hidden = !isUnderWay(run);
  for (const name of ["lead", "count", "title", "how"]) write($(name), run[name]);
  showValue(run.value, onOption);
  write($("then"), run.then && `Then: ${run.then}`);
  write($("seen"), run.seen && `Last check: ${run.seen}`);
  $("timer").hidden = !run.timer;
  if (run.timer) {
    const { elapsed_s, remaining_s } = run.timer;
    write($("timer").firstChild, clock(remaining_s));
    Object.assign($("timer").lastChild, { max: elapsed_s + remaining_s || 1, value: elapsed_s });
  }
  $("pause").dataset.control = run.paused ? "resume" : "pause";
  write($("pause").firstChild, run.paused ? "Resume" : "Pause");
  $("countdowns").replaceChildren(...run.countdowns.map(({ title, remaining_s }) =>
    element("li", { class: "spread" }, element("span", {}, title), element("span", { class: "clock" }, clock(remaining_s)))));
  showBriefing(run.briefing);
  showProgress(run.steps);
}

// Whether that differs from what `target` was last drawn from. Redrawing would lose the keyboard's place.
function isNew(target, content) {
  const before = target.dataset.shown;
  return (target.dataset.shown = JSON.stringify(content)) !== before;
}

function showValue(value, onOption) {
  if (!isNew($("value"), value)) return;
  if (document.activeElement === $("value-text") && !value?.label) $("value-text").blur();
  $("value").hidden = !value || value.options.length > 0;
  $("options").hidden = !value?.options.length;
  $("options").replaceChildren(...(value?.options ?? []).map((option) => button(option, () => onOption(option))));
  write($("value").firstElementChild, value?.label ?? "");
  Object.assign($("value-text"), { value: "", inputMode: value?.is_unsigned ? "decimal" : "text" });
  // On a phone, the keyboard would cover the step.
  const isTyping = document.activeElement.matches("input, textarea") && document.activeElement.value;
  if (!$("value").hidden && !isTyping && matchMedia("(pointer: fine)").matches) $("value-text").focus({ preventScroll: true });
}

export function showAdvice(text) {
  const isNews = text && text !== $("advice").textContent;
  $("advice").hidden = !text;
  write($("advice"), text);
  if (isNews) $("advice").scrollIntoView({ block: "nearest" });
}

// What they are typing stays, unless a run has just used it up.
export function showIdentity({ operator, run_id }) {
  if (run_id || !$("operator").value) $("operator").value = operator;
  if (run_id) $("serial").value = "";
}

function showBriefing(briefing) {
  if (!isNew($("needs"), briefing)) return; // a screen reader would read it again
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

// While another place is shown the conversation has no height, and cannot follow its new lines.
new ResizeObserver(() => ($("lines").scrollTop = $("lines").scrollHeight)).observe($("lines"));

// Only new lines are added, so that a screen reader reads only those.
export function showTalk(lines) {
  const log = $("lines"), atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  const shown = new Map([...log.children].map((line) => [Number(line.dataset.number), line]));
  let before = null;
  for (const { number, who, kind, text, source } of lines) {
    let line = shown.get(number);
    if (!shown.delete(number)) {
      line = element("p", { class: `${who} ${kind}`, "data-number": number }, who === "script" ? `The demo's script, not you: ${text}` : text, ...(source ? [element("cite", {}, source)] : []));
      before ? before.after(line) : log.prepend(line);
    }
    before = line;
  }
  for (const line of shown.values()) line.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

export function showTrouble(calls) {
  $("trouble").hidden = !calls.length;
  $("trouble").classList.toggle("urgent", calls.some(({ urgent }) => urgent));
  $("trouble").firstChild.replaceChildren(...calls.map(({ urgent, text }) =>
    element("li", {}, element("b", {}, urgent ? "Urgent, someone may be hurt: " : "Someone is wanted here: "), `\u201c${text}\u201d`)));
}

export function showQuestion(question) {
  write($("question"), question?.text ?? "");
}

export function showStation({ tasks, capture, concerns, has_talk_button }, isOperator, onChoice) {
  $("talk-button").hidden = !has_talk_button;
  const offered = (tasks ?? []).filter(({ obstacle }) => !(obstacle && isOperator));
  $("no-tasks").hidden = offered.length > 0;
  if (isNew($("tasks"), offered)) {
    $("tasks").replaceChildren(...offered.map((task) => {
      const choice = button(task.name, () => onChoice(task));
      choice.append(element("small", {}, task.obstacle || task.about));
      return element("li", {}, Object.assign(choice, { disabled: Boolean(task.obstacle) }));
    }));
  }
  if (isNew($("concerns"), concerns)) $("concerns").replaceChildren(...concerns.map((text) => element("li", {}, text)));
  if (capture) showCapture(capture);
}

function showCapture({ status, packet, problem }) {
  const recording = status === "recording";
  if (!recording) delete $("record").dataset.stopping;
  write($("record"), $("record").dataset.stopping ? "Stopping\u2026" : recording ? "Stop capture" : "Start capture");
  Object.assign($("record"), { className: recording ? "danger" : "", disabled: status === "loading" });
  write($("packet"),
    recording ? "Do the procedure, and say each step as you begin it."
    : problem ? `This take cannot be used: ${problem}.`
    : packet ? "The take is saved. Use it under Tasks."
    : "Record a take, to make a task from under Tasks.");
}

export function showPicture(jpeg) {
  URL.revokeObjectURL($("picture").src);
  $("picture").hidden = !jpeg;
  $("blind").hidden = Boolean(jpeg);
  if (jpeg) $("picture").src = URL.createObjectURL(jpeg);
}
