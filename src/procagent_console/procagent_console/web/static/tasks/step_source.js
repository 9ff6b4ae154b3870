// What a step was made from, what to check about it, and whether the camera can follow it.

import { element } from "../dom.js";
import { bullets } from "./task.js";

const VERDICTS = {
  sight: ["Followed by sight", "good", ""],
  unsure: ["Sight is unsure", "busy", "If it goes unseen, it may be inferred from the steps around it."],
  word: ["Needs the operator's word", "bad", "The operator is asked about it."],
  stale: ["To be fitted again", "", "The steps have changed since the camera learnt them."],
  untrained: ["Not yet learnt", "", "The operator is asked about it. Teach it from takes, under Sources."],
  untried: ["Learnt, but not tried", "", "It is not known how well the camera follows it."],
};

export function sightPill({ verdict }) {
  return element("span", { class: `pill ${VERDICTS[verdict][1]}` }, VERDICTS[verdict][0]);
}

export function quote({ text, place }) {
  return element("blockquote", {}, text, element("cite", {}, place));
}

export function stepSource(link, task, step) {
  const title = (words) => element("h4", { class: "label" }, words), nodes = [];
  if (step.doubts.length) nodes.push(title("To check"), bullets(step.doubts, { class: "bullets doubts" }));
  if (step.sight) {
    const { verdict, done, found, reported, advice } = step.sight;
    const tried = done ? `In takes that it had not learnt from, it was seen ${found} of ${done} times, with ${reported - found} false.` : "";
    nodes.push(title("The camera"), element("p", {}, sightPill(step.sight)), element("p", {}, [tried, VERDICTS[verdict][2], advice].join(" ").trim()));
  }
  nodes.push(title(task.document ? `From ${task.document}` : "What was said"), ...step.passages.map(quote));
  if (!step.passages.length) nodes.push(element("p", { class: "hint" }, step.place || (task.document ? "This step is not from the document." : "No narration belongs to this step.")));
  if (step.has_picture) nodes.push(element("img", { src: `api/${link.path("pictures", step.id)}`, alt: "The step's picture" }));
  return nodes;
}
