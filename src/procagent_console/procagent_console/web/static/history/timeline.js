// A run's steps and events along its clock, and the frames behind them. With a player, each leads to its moment.

import { clock, element } from "../dom.js";
import { bar, capital, duration, table } from "./parts.js";

function leadingTo(player, stamp, ...content) {
  if (!player || stamp == null) return element("span", {}, ...content);
  const made = element("button", { type: "button", class: "moment", title: "Show this moment" }, ...content);
  made.onclick = () => player.seek(stamp);
  return made;
}

export function lengthOf({ steps, entries }) {
  return Math.max(1, ...steps.map((step) => step.done_s ?? 0), ...entries.map((entry) => entry.t_s ?? 0));
}

export function timeline(run, player) {
  const whole = lengthOf(run);
  const track = (...spans) => {
    const made = bar(whole, ...spans);
    if (!player) return made;
    made.append(element("rect", { class: "playhead", width: 2, height: "100%" }));
    made.onclick = (event) => {
      const { left, width } = made.getBoundingClientRect();
      player.seek((run.origin_s ?? 0) + (whole * (event.clientX - left)) / width);
    };
    return made;
  };
  const rows = run.steps.map((step) => {
    const from = step.began_s ?? step.done_s;
    return [
      leadingTo(player, step.stamps_s[0], step.title),
      track(...(from === null ? [] : [[step.is_done ? "good" : "bad", from, step.done_s ?? from]])),
      from === null ? "" : clock(from), step.duration_s === null ? "" : duration(step.duration_s),
      element("b", {}, step.value), element("span", { class: step.is_done ? "" : "wrong" }, capital(step.basis_words)),
    ];
  });
  const marks = run.entries.filter((entry) => entry.is_notable && entry.t_s !== null).map((entry) => [entry.is_mistake ? "bad" : "plain", entry.t_s, entry.t_s]);
  if (marks.length) rows.push(["Events", track(...marks), "", "", "", ""]);
  return table("plot timeline", ["Step", `0:00 to ${clock(whole)}`, "Began", "Took", "Value", "How it is known"], rows);
}

export function events(entries, player) {
  return element("ol", { class: "events" }, ...entries.map((entry) =>
    element("li", { class: entry.is_mistake ? "wrong" : "" }, element("span", { class: "clock" }, entry.time), leadingTo(player, entry.stamp_s, entry.text))));
}

export function frames(run, address, player) {
  const moments = [
    ...run.steps.filter((step) => step.stamps_s.length).map((step) =>
      ({ stamp: (step.stamps_s[0] + step.stamps_s.at(-1)) / 2, text: step.title, isWrong: !step.is_done })),
    ...run.entries.filter((entry) => entry.is_mistake && entry.stamp_s !== null).map((entry) => ({ stamp: entry.stamp_s, text: entry.text, isWrong: true })),
  ];
  return element("div", { class: "frames" }, ...moments.sort((a, b) => a.stamp - b.stamp).map(({ stamp, text, isWrong }) => {
    const picture = element("img", { loading: "lazy", alt: "", src: `${address}/frame/${stamp.toFixed(3)}` });
    picture.onerror = () => picture.replaceWith(element("span", { class: "no-frame" }, "No picture of this moment"));
    const when = clock(Math.max(0, stamp - (run.origin_s ?? 0)));
    return leadingTo(player, stamp, picture, element("span", { class: isWrong ? "wrong" : "" }, `${when} ${text}`));
  }));
}
