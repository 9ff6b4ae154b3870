// The screen on which a task gets its document and takes, and is taught from them.

import { clock, element } from "../dom.js";
import { button, confirm, empty, notice } from "../shell.js";
import { player } from "./player.js";
import { recorderCard } from "./recorder.js";
import { bullets, card, counted, folded, follow, heading, sentence, takeName, tick } from "./task.js";
import { uploadCard } from "./uploads.js";

export async function sourcesScreen(link, station) {
  let task = await link.call("GET", ["sources"]), recording = "";
  const chosen = new Map(); // the ticks that the person has changed
  const head = element("div"), list = element("div", { class: "stack" }), plan = element("p", { class: "hint" });
  const progress = element("div", { class: "stack", hidden: "" }), outcome = element("p", { class: "refusal", role: "alert" });
  const afresh = tick("Start afresh, and drop the present steps and edits", false);
  const teachButton = button("Teach", teach, { class: "primary" });
  const controls = element("div", { class: "stack" }, afresh, element("div", { class: "row ends" }, plan, teachButton));
  const uploads = uploadCard(link, task.limits, reload);
  const recorder = recorderCard(link, station, (packet) => {
    recording = packet;
    reload();
  });

  const isTicked = (take) => take.is_usable && take.name !== recording && (chosen.get(take.name) ?? (take.is_taught || (take.is_own && !take.flaw)));

  // Teaching from takes keeps the timelines of only those that are ticked.
  const droppedTakes = () => (afresh.input.checked || !task.takes.some(isTicked) ? [] : task.takes.filter((take) => take.is_taught && !isTicked(take)));

  async function reload() {
    try {
      task = await link.call("GET", ["sources"]);
      draw();
    } catch (error) {
      notice(error.message);
    }
  }

  function draw() {
    head.replaceChildren(heading(link, task, "sources"));
    const takes = task.takes.filter((take) => take.name !== recording), others = takes.filter((take) => !take.is_own);
    const rows = [...(task.document ? [documentRow()] : []), ...takes.filter((take) => take.is_own).map(takeRow), ...task.unpaired.map(unpairedRow)];
    const nothing = task.step_count ? "Add a new revision of its document, or takes so that it can follow by sight." : "Nothing yet. Add a work instruction or videos, or record the job here.";
    list.replaceChildren(rows.length ? element("ul", { class: "rows" }, ...rows) : empty(nothing));
    if (others.length) list.append(folded(`${counted(others.length, "other take")} recorded at this station`, element("ul", { class: "rows" }, ...others.map(takeRow))));
    afresh.hidden = !task.step_count;
    drawPlan();
  }

  function drawPlan() {
    const count = task.takes.filter(isTicked).length, isKept = task.step_count && !afresh.input.checked;
    const given = [task.document && (task.document.is_new || !isKept) && "the document", count && counted(count, "take")].filter(Boolean).join(" and ");
    if (isKept) plan.textContent = given && `It will learn from ${given}. Your edits are kept${droppedTakes().length ? ", except the timelines of unticked takes" : ""}.`;
    else plan.textContent = given && `It will draft the steps from ${given}.`;
  }
  afresh.input.onchange = drawPlan;

  function discardButton(name, shown, consequence) {
    return button("Discard", async () => {
      const { takes } = await link.call("GET", ["sources"]); // another task may have taken it up meanwhile
      const users = takes.find((take) => take.name === name)?.used_by ?? [];
      const shared = users.length ? ` It is also a take of ${users.map((user) => `\u201c${user}\u201d`).join(", ")}, which could then not be fitted from it again.` : "";
      if (!(await confirm(`Discard ${shown}?`, consequence + shared, "Discard it"))) return;
      await link.call("DELETE", ["sources", name]);
      await reload();
      link.root.focus();
    }, { "aria-label": `Discard ${shown}` });
  }

  function fileRow(name, detail) {
    const words = element("div", { class: "named" }, element("b", {}, name), detail);
    return element("li", { class: "row ends" }, words, discardButton(name, name, "The uploaded file is deleted. The task's steps stay as they are."));
  }

  function documentRow() {
    const state = task.document.is_new ? "not yet taught" : "already taught. Add a new revision to update the steps";
    return fileRow(task.document.name, element("small", {}, `The document, ${state}`));
  }

  function unpairedRow(name) {
    return fileRow(name, element("small", { class: "flaw" }, "Not used: no video has this name. If it is a work instruction, save it as Word or PDF."));
  }

  function takeRow(take) {
    const name = takeName(take), facts = [clock(take.seconds), ...take.side_files];
    if (take.narration.length) facts.push(counted(take.narration.length, "sentence"));
    const words = element("span", { class: "named" }, element("b", {}, name), element("small", {}, facts.join(" \u00b7 ")));
    if (take.flaw) words.append(element("small", { class: "flaw" }, take.flaw));
    const box = tick(words, isTicked(take), take.is_usable ? {} : { disabled: "" }), shown = element("div", { class: "stack" });
    box.input.onchange = () => {
      chosen.set(take.name, box.input.checked);
      drawPlan();
    };
    const play = button("Play", () => {
      play.ariaExpanded = String(!shown.firstChild);
      if (shown.firstChild) return shown.replaceChildren();
      shown.append(player(link, take.name), bullets(take.narration));
      shown.firstChild.video.autoplay = true;
    }, { "aria-label": `Play ${name}`, "aria-expanded": "false" });
    const discard = discardButton(take.name, name, "The take is deleted from the station, and cannot be brought back.");
    return element("li", {}, element("div", { class: "row ends" }, box, element("div", { class: "row" }, play, discard)), shown);
  }

  async function teach() {
    outcome.textContent = "";
    await uploads.finished();
    const takes = task.takes.filter(isTicked).map((take) => take.name);
    const dropped = droppedTakes(), words = `What is marked and corrected in these is lost: ${dropped.map(takeName).join("; ")}. Tick a take to keep its timeline.`;
    if (dropped.length && !(await confirm("Drop the timelines of unticked takes?", words, "Drop them and teach"))) return;
    try {
      await link.call("POST", ["teaching"], { takes, afresh: afresh.input.checked, dropped: dropped.map((take) => take.name) });
    } catch (error) {
      outcome.textContent = error.message;
      if (error.status === 409) await reload();
      return;
    }
    watchJob();
  }

  async function watchJob() {
    controls.hidden = true;
    reload();
    const job = await follow(link, progress);
    if (job.status === "done") return link.go("steps");
    controls.hidden = false;
    showOutcome(job);
    if (link.root.isConnected) reload();
  }

  function showOutcome(job) {
    if (job?.status === "failed") outcome.textContent = `Nothing was changed. ${sentence(job.error)}`;
    if (job?.status === "cancelled") outcome.textContent = "It was cancelled, and nothing was changed.";
  }

  draw();
  if (task.work) watchJob();
  else if (task.job?.title.startsWith("Teaching")) showOutcome(task.job);
  const deletion = button("Delete task", async () => {
    if (!(await confirm(`Delete ${task.name}?`, "Its draft and its uploaded files are deleted.", "Delete it"))) return;
    await link.call("DELETE", ["draft"], { stamp: task.stamp });
    location.hash = "#tasks";
  }, { class: "quiet", ...(task.is_installed && { hidden: "" }) });
  return [head, element("div", { class: "two" }, element("div", { class: "column" }, uploads, recorder), element("div", { class: "column" }, card("Teach from", list, outcome, progress, controls), deletion))];
}
