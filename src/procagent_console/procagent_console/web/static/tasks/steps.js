// The screen on which a task's steps are reviewed beside their source, edited and approved.

import { element } from "../dom.js";
import { button, confirm, empty, notice } from "../shell.js";
import { evidenceSummary } from "./evidence.js";
import { stepActions } from "./step_actions.js";
import { StepForm } from "./step_form.js";
import { quote, sightPill, stepSource } from "./step_source.js";
import { bullets, card, counted, field, folded, follow, heading, sentence, tick } from "./task.js";
import { Timeline } from "./timeline.js";

const REFRESH_MS = 4000, FIT_AFTER_MS = 3000;

export async function stepsScreen(link) {
  const task = await link.call("GET");
  if (task.problem) return [heading(link, task, "steps"), element("p", { class: "card state failed", role: "alert" }, `This task cannot be edited here: ${task.problem}`)];
  if (task.steps.length) return new StepsEditor(link, task).nodes;
  const words = task.work ? "It is being taught. " : "It has no steps yet. ";
  return [heading(link, task, "steps"), element("div", { class: "card" }, empty(words, element("a", { href: link.hash("sources") }, "Go to its sources")))];
}

class StepsEditor {
  constructor(link, task) {
    Object.assign(this, { link, task, selected: task.steps[0].id, sent: 0 });
    this.markSeen(task);
    const box = (attributes = {}) => element("div", attributes);
    this.parts = {
      head: box(), banner: box({ class: "stack", role: "status" }), progress: box({ class: "card stack", hidden: "" }), list: element("ol", { class: "step-list" }),
      actions: box({ class: "row actions", role: "group", "aria-label": "Change the steps" }), form: box(), source: box({ class: "stack source" }),
      notes: box({ class: "stack" }), title: element("h3", { tabindex: -1 }),
    };
    this.timeline = new Timeline(this);
    const { head, banner, progress, list, actions, form, source, notes, title } = this.parts;
    const step = element("section", { class: "card stack", "aria-label": "The chosen step" }, title, actions, element("div", { class: "two wide-first" }, form, source));
    const main = element("div", { class: "editor" }, card("Steps", list), step);
    // The banners come and go, so they stand below the timeline, which must not move under the pointer.
    this.nodes = [head, this.timeline.node, banner, progress, main, element("div", { class: "two" }, card("About this task", notes), this.settings())];
    this.draw();
    this.timeline.showStep(this.selected);
    this.guardUnsaved();
    setTimeout(() => this.keepFresh(), REFRESH_MS);
  }

  stepOf(id) {
    return this.task.steps.find((step) => step.id === id);
  }

  // Gives the edit's refusal to the caller, once the screen shows whatever caused it.
  async send(edit) {
    this.sent++;
    try {
      this.updateOwn(await this.link.call("POST", ["edits"], edit));
    } catch (error) {
      if (error.status === 409) await this.refresh();
      throw error;
    }
  }

  async refresh() {
    const sent = this.sent, task = await this.link.call("GET");
    if (sent === this.sent) this.update(task); // or else it may be older than what an edit gave back
  }

  // Others' edits show up by themselves.
  async keepFresh() {
    if (!this.link.root.isConnected) return;
    if (!document.hidden) await this.refresh().catch(() => {}); // the page has its own notice of a lost station
    setTimeout(() => this.keepFresh(), REFRESH_MS);
  }

  // Approve and Discard send the stamp that the person has seen. Only their own edit or their word moves it on.
  markSeen(task) {
    this.seen = { stamp: task.stamp, changes: task.changes.length };
  }

  get hasUnseen() {
    return this.seen.stamp !== this.task.stamp;
  }

  requireSeen() {
    if (!this.hasUnseen) return;
    this.parts.banner.scrollIntoView({ block: "center" });
    throw new Error("Someone else has changed this draft. Look at their changes, and press \u201cI have seen them\u201d first.");
  }

  updateOwn({ stamp_before: before, ...task }) {
    if (before === this.seen.stamp) this.markSeen(task);
    this.update(task);
    this.draw(); // the poll may have brought this very draft already
  }

  update(task) {
    if (JSON.stringify(task) === JSON.stringify(this.task)) return;
    if (!task.steps.length) return this.link.go("sources");
    this.task = task;
    if (!task.has_draft) this.markSeen(task);
    this.draw();
  }

  async save() {
    await this.timeline.queue;
    return this.form.save();
  }

  guardUnsaved() {
    const { root } = this.link;
    root.beforeLeaving = () => this.save();
    const onUnload = (event) => {
      if (!root.isConnected) window.removeEventListener("beforeunload", onUnload);
      else if (this.form.isDirty || this.timeline.unsaved) event.preventDefault();
    };
    window.addEventListener("beforeunload", onUnload);
  }

  async select(id, moveFocus = true) {
    if (!(await this.save())) return;
    this.show(id);
    if (!moveFocus) return;
    this.timeline.showStep(id);
    this.parts.title.focus();
  }

  show(id) {
    this.selected = id;
    this.draw();
  }

  focusAction(label) {
    const again = [...this.parts.actions.children].find((one) => one.textContent === label && !one.disabled);
    (again ?? this.parts.title).focus();
  }

  draw() {
    const { link, task, parts } = this, isTyping = this.form?.isDirty;
    if (!this.stepOf(this.selected) && !isTyping) this.selected = task.steps[0].id;
    const step = this.stepOf(this.selected);
    const buttons = [
      ...(task.has_draft && task.is_installed ? [button("Discard draft", () => this.discard(), { class: "quiet" })] : []),
      ...(task.is_draft ? [button("Approve", () => this.approve(), { class: "primary" })] : []),
    ];
    // Left alone while it stays the same, so that the focus does too.
    const redraw = (part, from, nodes) => {
      if (part.from !== (part.from = JSON.stringify(from))) part.replaceChildren(...nodes());
    };
    redraw(parts.head, [task.name, task.work, task.version, task.is_draft, task.has_draft], () => [heading(link, task, "steps", ...buttons)]);
    redraw(parts.banner, [task.needs_fit, task.work, task.is_draft, task.obstacle, task.job, task.takes.length, this.hasUnseen && task.stamp], () => this.banners());
    redraw(parts.list, [task.steps, this.selected], () => task.steps.flatMap((one, i) => this.row(one, i)));
    redraw(parts.notes, [task.changes, task.review, task.job?.warnings], () => this.notes());
    this.timeline.draw();
    this.showSettings?.();
    if (task.work) this.watchJob();
    if (!step) return; // someone has deleted it, and what was typed stays
    parts.title.textContent = `${task.steps.indexOf(step) + 1}. ${sentence(step.fields.title)}`;
    redraw(parts.actions, [step.id, task.steps.map((one) => one.id)], () => stepActions(this));
    redraw(parts.source, step, () => stepSource(link, task, step));
    if (!isTyping && parts.form.from !== this.formKey()) this.drawForm();
  }

  formKey() {
    return JSON.stringify([this.selected, this.stepOf(this.selected).fields, this.task.steps.map((step) => [step.id, step.fields.title])]);
  }

  drawForm(state = "") {
    const holder = this.parts.form, all = (selector) => [...holder.querySelectorAll(selector)], controls = "input, textarea, select, button.primary";
    const isSame = this.form?.step.id === this.selected, opened = all("details").map((one) => one.open);
    const hadFocus = holder.contains(document.activeElement), focused = all(controls).indexOf(document.activeElement);
    if (!this.stepOf(this.selected)) this.selected = this.task.steps[0].id;
    this.form = new StepForm(this.stepOf(this.selected), this.task.steps, (edit) => this.send(edit), (words) => {
      this.drawForm(words);
      this.draw();
    });
    holder.from = this.formKey();
    holder.replaceChildren(this.form.node);
    this.form.state.textContent = state;
    if (isSame) all("details").forEach((one, i) => (one.open = opened[i]));
    if (hadFocus) (all(controls)[focused] ?? this.parts.title).focus();
  }

  row(step, i) {
    const { title, count, optional, evidence } = step.fields;
    const facts = [step.undoes ? "Takes a step back" : evidence && evidenceSummary(evidence), count > 1 && `${count} times`, optional && "optional"].filter(Boolean);
    const marks = [...(step.sight ? [sightPill(step.sight)] : []), ...(step.doubts.length ? [element("span", { class: "pill busy" }, "To check")] : [])];
    const words = element("span", { class: "named" }, sentence(title), element("span", { class: "row marks" }, ...(facts.length ? [element("small", {}, facts.join(" \u00b7 "))] : []), ...marks));
    const choose = button(element("span", { class: "number" }, String(i + 1)), () => this.select(step.id), step.id === this.selected ? { "aria-current": "step" } : {});
    choose.append(" ", words);
    const isNewPhase = step.phase && step.phase !== this.task.steps[i - 1]?.phase;
    return element("li", {}, ...(isNewPhase ? [element("small", { class: "phase" }, step.phase)] : []), choose);
  }

  banners() {
    const { task } = this, banner = (kind, words, ...more) => element("div", { class: `banner row ends ${kind}` }, element("p", {}, words), ...more);
    const nodes = task.obstacle ? [banner("bad", task.obstacle)] : [];
    if (this.hasUnseen) {
      const changes = task.changes.slice(Math.min(this.seen.changes, task.changes.length - 1));
      nodes.push(banner("", ["Someone else has changed this draft.", ...changes].join(" "), button("I have seen them", () => {
        this.markSeen(task);
        notice("");
        this.draw();
        this.link.root.focus();
      })));
    }
    if (task.needs_fit && !task.work) {
      const failure = task.job?.status === "failed" && task.job.title.startsWith("Fitting") ? ` The last try failed: ${task.job.error}` : "";
      const stale = "The steps have changed since the camera learnt them";
      if (task.takes.some((take) => take.labels.length)) nodes.push(banner("", `${stale}. It must be fitted again before you approve.${failure}`, button("Fit it again", () => this.fit())));
      else nodes.push(banner("", `${stale}, and its takes are not here. Teach it from takes under Sources, or have it ask the operator about each step.`, button("Forget what it learnt", () => this.forget())));
    }
    if (!task.is_draft) nodes.push(banner("good", "Operators can run this task. A change here begins a new draft, and they keep this version until you approve that.", element("a", { href: "#run" }, "Go to Run")));
    return nodes;
  }

  notes() {
    const { changes, review, job } = this.task;
    const list = (title, lines) => (lines.length ? [element("h4", {}, title), bullets(lines)] : []);
    const nodes = [
      ...list("Changed in this draft", changes), ...list("Changed by the document's last revision", review.changes),
      ...list("To check", [...review.doubts, ...(job?.warnings ?? []).map(sentence)]), ...list("What to record next", review.advice),
    ];
    if (review.unplaced.length) nodes.push(folded(`${counted(review.unplaced.length, "passage")} of the document in no step`, element("div", { class: "stack" }, ...review.unplaced.map(quote))));
    return nodes.length ? nodes : [element("p", { class: "hint" }, "There is nothing to check beyond the steps.")];
  }

  settings() {
    let was = "";
    const name = element("input", { maxlength: 100, autocomplete: "off" });
    const keeps = tick("Keep pictures of each run", false, { role: "switch" });
    const rename = button("Rename", async () => {
      const change = { was, now: name.value.trim() };
      await this.send({ edit: "task", changes: { name: change } }).catch((error) => {
        if (error.content?.theirs) error.message = `Someone else has just renamed it to \u201c${(was = error.content.theirs.name)}\u201d. Press Rename again to use your name.`;
        throw error;
      });
      was = change.now;
    });
    name.onkeydown = (event) => event.key === "Enter" && rename.click();
    keeps.input.onchange = async () => {
      const now = keeps.input.checked;
      await this.send({ edit: "task", changes: { keeps_pictures: { was: !now, now } } }).catch((error) => notice(error.message));
      this.showSettings();
    };
    this.showSettings = () => {
      if (name.value === was) name.value = was = this.task.name;
      keeps.input.checked = this.task.keeps_pictures;
    };
    const why = element("p", { class: "hint" }, "They are evidence in History, and let it learn to follow steps by sight. Operators are told that pictures are kept.");
    return card("Settings", element("div", { class: "row fill" }, field("Name of the task", name), rename), keeps, why);
  }

  fitSoon() {
    clearTimeout(this.fitTimer);
    // If it cannot begin now, the banner still offers it.
    this.fitTimer = setTimeout(() => (this.timeline.unsaved || this.task.work ? this.link.root.isConnected && this.fitSoon() : this.task.needs_fit && this.fit().catch(() => {})), FIT_AFTER_MS);
  }

  async fit() {
    await this.link.call("POST", ["fit"]);
    await this.refresh();
  }

  async watchJob() {
    if (this.isWatching) return;
    this.isWatching = true;
    await follow(this.link, this.parts.progress);
    if (this.link.root.isConnected) await this.refresh().catch((error) => notice(error.message));
    this.isWatching = false;
    if (this.task.work && this.link.root.isConnected) setTimeout(() => this.draw(), REFRESH_MS);
  }

  async forget() {
    if (!(await confirm("Forget what the camera has learnt?", "Runs will ask the operator about each step, until it is taught from takes again.", "Forget it"))) return;
    this.sent++;
    this.updateOwn(await this.link.call("DELETE", ["fit"]));
  }

  async discard() {
    this.requireSeen();
    if (!(await confirm("Discard this draft?", "Everyone's changes since it was last approved are lost.", "Discard it"))) return;
    try {
      await this.link.call("DELETE", ["draft"], { stamp: this.seen.stamp });
    } finally {
      await this.refresh();
    }
    this.drawForm();
    this.link.root.focus();
  }

  async approve() {
    if (!(await this.save())) return;
    this.requireSeen();
    const { stamp, version, steps, needs_fit: needsFit } = this.task, doubted = steps.filter((step) => step.doubts.length).length;
    if (needsFit) throw new Error("The camera must be fitted to the changed steps first.");
    const words = [
      version ? `It takes the place of version ${version}, which is kept.` : "Operators can then run it.",
      doubted ? `${counted(doubted, "step")} ${doubted === 1 ? "is" : "are"} marked \u201cTo check\u201d.` : "",
    ];
    if (!(await confirm(`Approve ${this.task.name}?`, words.join(" "), "Approve it", "Not yet"))) return;
    notice("");
    try {
      await this.link.call("POST", ["approval"], { stamp });
    } finally {
      await this.refresh();
    }
    this.link.root.focus();
  }
}
