// The part of a step's form that says how it is known to be done. Keys that it has no field for are kept.

import { element } from "../dom.js";
import { choice, field } from "./task.js";

const KINDS = {
  word: "The operator's word", sight: "The camera seeing it done", number: "A measured value", timer_s: "A timer",
  serial: "A serial number", choice: "A choice", ask: "A question to the camera", read: "A display that the camera reads", topic: "A tool's signal",
};
// Of two such keys, the earlier decides.
const PRECEDENCE = ["number", "choice", "serial", "topic", "ask", "read", "timer_s", "word"];

export const kindOf = (evidence) => (evidence ? PRECEDENCE.find((kind) => evidence[kind]) : "sight");

export function duration(seconds) {
  const parts = [[Math.floor(seconds / 3600), "h"], [Math.floor(seconds / 60) % 60, "min"], [seconds % 60, "s"]];
  return parts.filter(([amount]) => amount).flat().join(" ");
}

// In a few words, for the list of steps.
export function evidenceSummary(evidence) {
  const kind = kindOf(evidence), { at_least: least, at_most: most, number } = evidence ?? {};
  if (kind === "timer_s") return `Timer, ${duration(evidence.timer_s)}`;
  if (kind !== "number") return KINDS[kind];
  const range = least != null && most != null ? `${least} to ${most}` : least != null ? `at least ${least}` : most != null ? `at most ${most}` : "any";
  return `Value, ${range} ${number === true ? "" : number}`.trim();
}

export function timeFields(words, seconds) {
  const number = (value) => Object.assign(element("input", { type: "number", min: 0, inputmode: "decimal", step: "any" }), { value });
  const minutes = number(Math.floor(seconds / 60)), rest = number(seconds % 60);
  return { nodes: [field(`${words}, minutes`, minutes), field(`${words}, seconds`, rest)], read: () => Math.round(60 * minutes.value + Number(rest.value)) };
}

export function evidenceFields(evidence) {
  const present = kindOf(evidence), details = element("div", { class: "grid" });
  const kind = choice(Object.entries(KINDS).filter(([key]) => key !== "topic" || present === "topic"), present);
  const reminder = element("p", { class: "hint" }, "If the name or the instruction gives these figures, change them there too.");
  details.oninput = () => (reminder.hidden = !["number", "read", "timer_s"].includes(kind.value));
  let part;
  function draw() {
    part = PARTS[kind.value](kind.value === present ? evidence : {});
    details.replaceChildren(...part.nodes);
    reminder.hidden = true;
  }
  kind.onchange = draw;
  draw();
  return { nodes: [field("Known to be done by", kind), details, reminder], read: () => part.read() };
}

const text = (value, attributes = {}) => Object.assign(element("input", { autocomplete: "off", ...attributes }), { value: value ?? "" });
const plain = (read) => ({ nodes: [], read });

function required(input, refusal) {
  if (!input.value.trim()) throw new Error(refusal);
  return input.value.trim();
}

// A limit may carry a unit of its own, and is then text.
function limits(old) {
  const inputs = { at_least: text(old.at_least), at_most: text(old.at_most) };
  function read(evidence) {
    for (const [key, input] of Object.entries(inputs)) {
      const typed = input.value.trim();
      if (!typed) delete evidence[key];
      else if (typed !== String(old[key])) evidence[key] = Number.isFinite(Number(typed)) ? Number(typed) : typed;
    }
    return evidence;
  }
  return { nodes: [field("At least", inputs.at_least), field("At most", inputs.at_most)], read };
}

const PARTS = {
  sight: () => plain(() => null),
  word: (old) => plain(() => ({ ...old, word: true })),
  serial: (old) => plain(() => ({ serial: true, ...old })),
  topic: (old) => plain(() => old),
  number(old) {
    const unit = text(old.number === true ? "" : old.number, { placeholder: "Nm, mm, g" }), bounds = limits(old);
    return { nodes: [...bounds.nodes, field("Unit", unit)], read: () => bounds.read({ ...old, number: unit.value.trim() || true }) };
  },
  read(old) {
    const display = text(old.read, { placeholder: "the kettle's display" }), bounds = limits(old);
    return { nodes: [field("Which display", display), ...bounds.nodes], read: () => bounds.read({ ...old, read: required(display, "Say which display it should read.") }) };
  },
  timer_s(old) {
    const time = timeFields("Timer", old.timer_s ?? 60);
    function read() {
      if (time.read() < 1) throw new Error("A timer runs for at least a second.");
      return { ...old, timer_s: time.read() };
    }
    return { nodes: time.nodes, read };
  },
  choice(old) {
    const lines = (list) => Object.assign(element("textarea", { rows: 3 }), { value: (list ?? []).join("\n") });
    const split = (area) => area.value.split("\n").map((line) => line.trim()).filter(Boolean);
    const options = lines(old.choice), accepted = lines(old.accept);
    function read() {
      required(options, "Give two or more options, one on each line.");
      const evidence = { ...old, choice: split(options), accept: split(accepted) };
      if (!evidence.accept.length) delete evidence.accept;
      return evidence;
    }
    return { nodes: [field("Options, one on each line", options), field("Those that pass, if not all", accepted)], read };
  },
  ask(old) {
    const question = text(old.ask, { placeholder: "Is the lid on? Answer only YES or NO." });
    const check = old.ask ? old : { pattern: "(?i)yes\\W*" };
    return { nodes: [field(old.ask ? "Question" : "Question, to which the answer must be yes", question)], read: () => ({ ...check, ask: required(question, "Give the question.") }) };
  },
};
