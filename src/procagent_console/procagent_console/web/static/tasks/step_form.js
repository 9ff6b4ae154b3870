// The form of one step. It sends only the fields that were changed, each with what it held before.

import { element } from "../dom.js";
import { button } from "../shell.js";
import { duration, evidenceFields, evidenceSummary, timeFields } from "./evidence.js";
import { choice, field, folded, sentence, tick } from "./task.js";

const NAMES = {
  title: "Name", how: "Instruction", done_when: "Done when", count: "Times", optional: "May be left out", warnings: "Warnings",
  parts: "Parts", tools: "Tools", after: "Comes after", guard: "Further rule", deadline: "Deadline", evidence: "Known to be done by",
};
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class StepForm {
  // `send` posts an edit, and `reset` draws the form anew from the draft.
  constructor(step, steps, send, reset) {
    Object.assign(this, { step, steps, send, reset, was: { ...step.fields }, readers: {} });
    this.message = element("div", { role: "alert", class: "stack" });
    this.state = element("span", { class: "hint", role: "status" });
    const nodes = [this.text("title", "input"), this.text("how", "textarea"), ...(step.undoes ? [] : this.details())];
    const saving = element("div", { class: "row saving" }, element("button", { class: "primary" }, "Save step"), this.state);
    this.node = element("form", { class: "stack", novalidate: "", "aria-label": "The step" }, ...nodes, this.message, saving);
    this.shown = this.read(); // a control may tidy what it is given, which is no change
    this.node.oninput = this.node.onchange = () => {
      this.state.textContent = this.isDirty ? "Not saved yet" : "";
      saving.classList.toggle("due", this.isDirty);
    };
    this.node.onsubmit = (event) => {
      event.preventDefault();
      this.save();
    };
  }

  text(key, tag, hint = "") {
    const input = Object.assign(element(tag, tag === "input" ? { autocomplete: "off" } : { rows: 3 }), { value: this.was[key] });
    this.readers[key] = () => input.value.trim();
    return field(NAMES[key], input, hint);
  }

  lines(key) {
    const area = Object.assign(element("textarea", { rows: 2 }), { value: this.was[key].join("\n") });
    this.readers[key] = () => area.value.split("\n").map((line) => line.trim()).filter(Boolean);
    return field(`${NAMES[key]}, one on each line`, area);
  }

  details() {
    const { was } = this, others = this.steps.filter((other) => other.id !== this.step.id && !other.undoes);
    const count = Object.assign(element("input", { type: "number", min: 1, max: 100, inputmode: "numeric" }), { value: was.count });
    const optional = tick(NAMES.optional, was.optional), evidence = evidenceFields(was.evidence);
    const after = others.map((other) => tick(sentence(other.fields.title), was.after.includes(other.id), { value: other.id }));
    const from = choice([["", "No deadline"], ...others.map((other) => [other.id, sentence(other.fields.title)])], was.deadline?.after ?? "");
    const within = timeFields("Within", was.deadline?.within_s ?? 300), times = element("div", { class: "grid" }, ...within.nodes);
    (from.onchange = () => (times.hidden = !from.value))();
    Object.assign(this.readers, {
      count: () => Number(count.value),
      optional: () => optional.input.checked,
      evidence: evidence.read,
      after: () => after.filter(({ input }) => input.checked).map(({ input }) => input.value),
      deadline: () => (from.value ? { ...was.deadline, after: from.value, within_s: within.read() } : null),
    });
    const needs = folded("Warnings, parts and tools", element("div", { class: "stack" }, this.lines("warnings"), this.lines("parts"), this.lines("tools"), this.text("done_when", "input")));
    needs.open = was.warnings.length > 0;
    const order = element("div", { class: "stack" },
      element("fieldset", {}, element("legend", {}, NAMES.after), ...after), field("Deadline counts from", from), times,
      this.text("guard", "input", `It compares how often steps have been begun. This one is called ${this.step.id}.`));
    return [...evidence.nodes, element("div", { class: "grid" }, field(NAMES.count, count), optional), needs, folded("Order and deadline", order)];
  }

  read() {
    return Object.fromEntries(Object.entries(this.readers).map(([key, read]) => [key, read()]));
  }

  changes() {
    const changed = Object.entries(this.read()).filter(([key, now]) => !same(now, this.shown[key]));
    return Object.fromEntries(changed.map(([key, now]) => [key, { was: this.was[key], now }]));
  }

  get isDirty() {
    try {
      return Object.keys(this.changes()).length > 0;
    } catch {
      return true; // it is half filled in
    }
  }

  // Whether nothing is left unsaved. After a refusal, all that was typed is still there.
  save() {
    return (this.saving ??= this.trySave().finally(() => (this.saving = null)));
  }

  async trySave() {
    if (!this.isDirty) return true;
    try {
      const typed = this.read();
      await this.send({ edit: "fields", step: this.step.id, changes: this.changes() });
      Object.assign(this, { shown: typed, was: { ...this.was, ...typed } });
      this.message.replaceChildren();
      if (!this.isDirty) this.reset("Saved");
      return true;
    } catch (error) {
      const theirs = error.content?.theirs;
      const more = theirs ? this.clash(theirs) : [button("Drop my changes", () => this.reset())];
      this.message.replaceChildren(element("p", { class: "refusal" }, error.message), ...more);
      this.message.scrollIntoView({ block: "center" });
      return false;
    }
  }

  clash(theirs) {
    const mine = this.read();
    const rows = Object.keys(theirs).map((key) => element("dl", { class: "clash" },
      element("dt", {}, `${NAMES[key]}: theirs`), element("dd", {}, this.inWords(key, theirs[key])),
      element("dt", {}, `${NAMES[key]}: yours`), element("dd", {}, this.inWords(key, mine[key]))));
    const keepMine = button("Save mine instead", () => {
      Object.assign(this.was, theirs);
      return this.save();
    });
    const keepTheirs = button("Keep theirs", async () => {
      for (const key in theirs) this.shown[key] = this.read()[key]; // the person's other changes are still saved
      if (await this.save()) this.reset();
    });
    return [...rows, element("div", { class: "row" }, keepMine, keepTheirs)];
  }

  inWords(key, value) {
    const title = (id) => this.steps.find((step) => step.id === id)?.fields.title ?? id;
    if (key === "evidence") return evidenceSummary(value);
    if (key === "deadline") return value ? `${duration(value.within_s)} after: ${title(value.after)}` : "None";
    if (typeof value === "boolean") return value ? "Yes" : "No";
    return (key === "after" ? value.map(title) : [value].flat()).join("; ") || "Nothing";
  }
}
