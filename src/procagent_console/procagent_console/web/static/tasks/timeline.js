// The takes' timelines beside their video. A boundary is dragged, or moved with the arrow keys.

import { clock, element } from "../dom.js";
import { button, notice } from "../shell.js";
import { player } from "./player.js";
import { card, sentence, takeName } from "./task.js";

const SHORTEST_S = 0.2, TOUCHING_S = 0.05, MARKED_S = 3, KEYS_SETTLE_MS = 500;
const KEYS = { ArrowLeft: -0.1, ArrowDown: -0.1, ArrowRight: 0.1, ArrowUp: 0.1, PageDown: -1, PageUp: 1 };
const COLOURS = 6;
const tenths = (seconds) => Math.round(seconds * 10) / 10;

export class Timeline {
  constructor(editor) {
    Object.assign(this, { editor, unsaved: 0, queue: Promise.resolve() });
    this.screen = element("div");
    this.tracks = element("div", { class: "tracks" });
    const marking = element("div", { class: "row" }, button("Mark this step here", () => this.mark()), button("Unmark here", () => this.unmark()));
    const help = element("p", { class: "hint" }, "Drag a boundary, or move it with the arrow keys. The camera is then fitted again.");
    this.node = card("Takes", element("div", { class: "timeline" }, this.screen, element("div", { class: "stack" }, this.tracks, element("div", { class: "row ends" }, help, marking))));
  }

  get take() {
    return this.editor.task.takes.find((take) => take.name === this.playing);
  }

  draw() {
    const { takes } = this.editor.task;
    this.node.hidden = !takes.length;
    if (this.unsaved || !takes.length) return; // a boundary is in someone's hand
    const focused = [...this.tracks.querySelectorAll("button, [role=slider]")].indexOf(document.activeElement);
    this.tracks.replaceChildren(...takes.map((take) => this.track(take)));
    this.tracks.querySelectorAll("button, [role=slider]")[focused]?.focus();
    this.seek(this.take ?? takes[0]);
  }

  seek(take, seconds) {
    if (take.name !== this.playing) {
      this.playing = take.name;
      this.screen.replaceChildren(player(this.editor.link, take.name));
      this.video = this.screen.firstChild.video;
      this.video.ontimeupdate = () => this.showPlayhead();
    }
    if (seconds !== undefined) this.video.currentTime = seconds;
    this.showPlayhead();
  }

  showStep(id) {
    const label = this.take?.labels.find((one) => one.step === id);
    if (label) this.seek(this.take, label.start_s);
  }

  showPlayhead() {
    for (const row of this.tracks.children) {
      const isPlaying = row.take.name === this.playing;
      row.firstChild.ariaPressed = String(isPlaying);
      row.playhead.hidden = !isPlaying;
      row.playhead.style.left = row.share(this.video.currentTime);
    }
  }

  track(take) {
    const { steps } = this.editor.task, saved = structuredClone(take.labels), labels = structuredClone(saved);
    const length = Math.max(take.seconds, ...labels.map((label) => label.end_s), 1);
    const share = (seconds) => `${(100 * seconds) / length}%`;
    const title = (label) => sentence(this.editor.stepOf(label.step)?.fields.title ?? label.step);
    const playhead = element("div", { class: "playhead" }), track = element("div", { class: "track" });
    const timeAt = (event) => (length * (event.clientX - track.getBoundingClientRect().left)) / track.offsetWidth;
    const spans = labels.map((label) => {
      const number = steps.findIndex((step) => step.id === label.step), chosen = label.step === this.editor.selected ? " chosen" : "";
      const span = element("div", { class: `span colour-${number % COLOURS}${chosen}`, title: title(label) }, `${number + 1} ${title(label)}`);
      span.onclick = () => this.editor.select(label.step, false);
      return span;
    });
    const layOut = () => labels.forEach((label, i) => Object.assign(spans[i].style, { left: share(label.start_s), width: share(label.end_s - label.start_s) }));
    layOut();
    track.onclick = (event) => event.target.role !== "slider" && this.seek(take, timeAt(event));
    const handles = boundariesOf(labels, length).map((boundary) => {
      const { ending, starting } = boundary;
      const what = ending && starting ? `Between ${title(ending)} and ${title(starting)}` : ending ? `End of ${title(ending)}` : `Start of ${title(starting)}`;
      return this.handle(take, boundary, `${what}, in ${takeName(take)}`, { share, timeAt, layOut, length, save: () => this.save(take, saved, labels) });
    });
    track.append(...spans, playhead, ...handles);
    const name = button(`${takeName(take)} \u00b7 ${clock(length)}`, () => this.seek(take), { class: "take" });
    return Object.assign(element("div", {}, name, track), { take, playhead, share });
  }

  handle(take, boundary, name, { share, timeAt, layOut, length, save }) {
    const handle = element("div", { class: "handle", role: "slider", tabindex: 0, "aria-label": name, "aria-valuemin": 0, "aria-valuemax": length });
    let isHeld = false, timer;
    const place = () => {
      handle.style.left = share(boundary.seconds());
      Object.assign(handle, { ariaValueNow: boundary.seconds(), ariaValueText: `${tenths(boundary.seconds())} seconds` });
    };
    const hold = () => {
      clearTimeout(timer);
      if (!isHeld) this.unsaved++;
      isHeld = true;
    };
    const move = (seconds) => {
      hold();
      boundary.moveTo(seconds);
      place();
      layOut();
      this.seek(take, boundary.seconds());
    };
    const release = () => {
      clearTimeout(timer);
      if (isHeld) save();
      isHeld = false;
    };
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      hold();
      this.seek(take, boundary.seconds());
    };
    handle.onpointermove = (event) => handle.hasPointerCapture(event.pointerId) && move(timeAt(event));
    handle.onlostpointercapture = handle.onblur = release;
    handle.onkeydown = (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      move(boundary.seconds() + KEYS[event.key] * (event.shiftKey ? 10 : 1));
      timer = setTimeout(release, KEYS_SETTLE_MS);
    };
    place();
    return handle;
  }

  // Moves are sent in turn, each as a change from the one before.
  save(take, saved, labels) {
    const moved = labels.map((_, i) => i).filter((i) => JSON.stringify(labels[i]) !== JSON.stringify(saved[i]));
    const was = moved.map((i) => saved[i]), now = moved.map((i) => (saved[i] = { ...labels[i] }));
    this.queue = this.queue.then(async () => {
      if (moved.length) await this.relabel(take, was, now).catch((error) => notice(error.message));
      this.unsaved--;
      this.draw();
    });
  }

  async relabel(take, was, now) {
    await this.editor.send({ edit: "labels", take: take.name, was, now });
    this.editor.fitSoon();
  }

  labelHere() {
    return this.take.labels.find((label) => label.start_s <= this.video.currentTime && this.video.currentTime < label.end_s);
  }

  // The chosen step begins where the video stands. It takes the rest of whatever was marked there.
  mark() {
    const { take } = this, here = this.labelHere(), step = this.editor.selected, start_s = tenths(this.video.currentTime);
    if (here && start_s - here.start_s < SHORTEST_S) return this.relabel(take, [here], [{ ...here, step }]);
    if (here) return this.relabel(take, [here], [{ ...here, end_s: start_s }, { start_s, end_s: here.end_s, step }]);
    const later = take.labels.map((label) => label.start_s).filter((seconds) => seconds > start_s);
    return this.relabel(take, [], [{ start_s, end_s: Math.min(start_s + MARKED_S, take.seconds || Infinity, ...later), step }]);
  }

  unmark() {
    if (!this.labelHere()) throw new Error("No step is marked where the video stands.");
    return this.relabel(this.take, [this.labelHere()], []);
  }
}

// Where one step ends as the next starts, the two share a boundary.
function boundariesOf(labels, length) {
  const touch = (a, b) => a && b && Math.abs(a.end_s - b.start_s) < TOUCHING_S;
  const boundary = (ending, starting, least, most) => ({
    ending, starting,
    seconds: () => (ending ? ending.end_s : starting.start_s),
    moveTo(wanted) {
      const seconds = Math.max(least(), Math.min(most(), tenths(wanted)));
      if (ending) ending.end_s = seconds;
      if (starting) starting.start_s = seconds;
    },
  });
  return labels.flatMap((label, i) => {
    const before = labels[i - 1], next = labels[i + 1], earliestEnd = () => label.start_s + SHORTEST_S;
    const start = boundary(null, label, () => before?.end_s ?? 0, () => label.end_s - SHORTEST_S);
    const end = touch(label, next) ? boundary(label, next, earliestEnd, () => next.end_s - SHORTEST_S) : boundary(label, null, earliestEnd, () => next?.start_s ?? length);
    return touch(before, label) ? [end] : [start, end];
  });
}
