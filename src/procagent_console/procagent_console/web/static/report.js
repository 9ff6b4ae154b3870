// The report of a run: a timeline, what was asked, and the frame behind each step.

import { clock, element } from "./dom.js";

const BASES = {
  seen: "Seen by the camera", verified: "Seen, and checked again", inferred: "Not seen, but follows from later steps", told: "On your word", timed: "Timed",
  skipped: "Skipped", missing: "Not reached", signalled: "By its tool", late: "Too late", unfinished: "Not finished",
  taken_back: "Taken back", rejected: "Rejected", acknowledged: "Warning acknowledged",
};

function span(kind, from, to, whole, text) {
  const width = Math.max(1, (100 * (to - from)) / whole), x = Math.min(100 - width, (100 * from) / whole);
  return element("rect", { class: kind, x: `${x}%`, width: `${width}%`, height: "100%", rx: 4 }, element("title", {}, text));
}

function times(one) {
  const when = one.done_s === null ? "" : `${clock(one.began_s)} to ${clock(one.done_s)}`;
  return [one.value, BASES[one.basis], when].filter(Boolean).join(", ");
}

function timeline({ repetitions, incidents, duration_s }) {
  const whole = Math.max(1, duration_s);
  const track = (name, spans) => element("div", { class: "track" }, element("span", {}, name), element("svg", { "aria-hidden": true }, ...spans));
  const tracks = [...new Map(repetitions.map((one) => [one.step, one.title]))].map(([step, title]) => {
    const done = repetitions.filter((one) => one.step === step && one.done_s !== null);
    return track(title, done.map((one) => span(one.basis, one.began_s, one.done_s, whole, times(one))));
  });
  const marks = incidents.map(({ kind, t_s, title }) => span(["alarm", "mistake"].includes(kind) ? kind : "incident", t_s, t_s, whole, title));
  const axis = element("small", { class: "spread" }, element("span", {}, clock(0)), element("span", {}, clock(duration_s)));
  return [...tracks, ...(marks.length ? [track("Events", marks)] : []), element("div", { class: "track" }, element("span"), axis)];
}

function figure(kind, frame, title, text) {
  const picture = frame ? [element("img", { src: frame, alt: `The camera at: ${title}` })] : [];
  return element("figure", { class: kind }, ...picture, element("figcaption", {}, element("b", {}, title), text));
}

function body(report) {
  const { repetitions, incidents, missing, late } = report;
  const asked = incidents.map(({ t_s, title, detail }) =>
    element("li", {}, element("span", { class: "clock" }, clock(t_s)), element("span", {}, detail ? `${title}: ${detail}` : title)));
  const frames = [
    ...repetitions.map((one) => figure(one.basis, one.frame, one.title, times(one))),
    ...incidents.filter(({ frame }) => frame).map(({ frame, title, t_s }) => figure("alarm", frame, title, clock(t_s))),
  ];
  return [
    element("h3", {}, missing.length ? "Some steps were not done" : late ? "A step was done too late" : "Every step was done"),
    element("p", { class: "aside" }, [report.operator && `By ${report.operator}`, report.serial && `Serial number ${report.serial}`].filter(Boolean).join(" \u00b7 ")),
    element("p", { class: "aside" }, missing.length ? `Not done: ${missing.join("; ")}.` : ""),
    element("h4", { class: "label" }, "Timeline"), ...timeline(report),
    ...(asked.length ? [element("h4", { class: "label" }, "What happened"), element("ol", { class: "incidents" }, ...asked)] : []),
    element("h4", { class: "label" }, "Each step"), element("div", { class: "evidence" }, ...frames),
  ];
}

// One file with its frames and styles inside. It is made here, so it works after the station has stopped.
function save(report) {
  const page = document.implementation.createHTMLDocument(`${report.task}: report`);
  const styles = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).map((rule) => rule.cssText).join("\n");
  page.head.prepend(element("meta", { charset: "utf-8" }));
  page.body.append(element("section", { id: "report", class: "card" }, element("h2", { class: "label" }, report.task), ...body(report)));
  const html = `<!doctype html>${page.documentElement.outerHTML.replace("</head>", () => `<style>${styles}</style></head>`)}`;
  const link = element("a", { href: URL.createObjectURL(new Blob([html], { type: "text/html" })), download: "procagent-report.html" });
  link.click();
}

export function showReport(section, report) {
  section.hidden = !report;
  if (!report) return section.replaceChildren();
  const button = element("button", {}, "Save report");
  button.onclick = () => save(report);
  const head = element("div", { class: "spread" }, element("h2", { class: "label" }, `${report.task} \u00b7 ${clock(report.duration_s)}`), button);
  section.replaceChildren(head, ...body(report));
}
