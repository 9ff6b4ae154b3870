// Plays a run's pictures and sound together. Each may be in several files, which begin at stamps on the run's clock.

import { element } from "../dom.js";

const DRIFT_S = 0.3;

// One media element, which goes from file to file.
class Track {
  constructor(media, address, files) {
    Object.assign(this, { media, address, files });
    this.goTo(files[0].stamp_s);
  }

  get stamp() {
    return this.file.stamp_s + this.media.currentTime;
  }

  goTo(stamp) {
    const file = this.files.findLast((one) => one.stamp_s <= stamp) ?? this.files[0];
    if (file !== this.file) this.media.src = `${this.address}/media/${file.name}`;
    this.file = file;
    this.media.currentTime = Math.max(0, stamp - file.stamp_s);
  }

  // A play that a seek or a pause overtakes is rejected, which is no failure.
  play() {
    this.media.play().catch(() => {});
  }
}

export class Player {
  // `onMove` is told the stamp that is on show.
  constructor(address, { pictures, sound }, onMove) {
    const media = element(pictures.length ? "video" : "audio", { controls: "", playsinline: "", preload: "auto", "aria-label": "The recording of this run" });
    const failure = element("p", { class: "state failed", role: "alert", hidden: "" }, "This browser cannot play the recording.");
    const lead = (this.lead = new Track(media, address, pictures.length ? pictures : sound));
    this.root = element("div", { class: "player" }, media, failure);
    media.onerror = () => (failure.hidden = false);
    media.ontimeupdate = () => onMove(lead.stamp);
    media.onended = () => {
      const next = lead.files[lead.files.indexOf(lead.file) + 1];
      if (!next) return;
      lead.goTo(next.stamp_s);
      lead.play();
    };
    if (pictures.length && sound.length) this.addSound(new Track(element("audio"), address, sound));
  }

  seek(stamp) {
    const wasPlaying = !this.lead.media.paused;
    this.lead.goTo(stamp);
    if (wasPlaying) this.lead.play();
    this.root.scrollIntoView({ block: "nearest" });
  }

  addSound(track) {
    const { lead } = this, wanted = element("input", { type: "checkbox", role: "switch", checked: "" });
    const follow = () => {
      const file = track.files.findLast((one) => one.stamp_s <= lead.stamp);
      const isPastIt = file === track.file && lead.stamp >= file.stamp_s + track.media.duration;
      if (lead.media.paused || !wanted.checked || !file || isPastIt) return track.media.pause();
      if (file !== track.file || Math.abs(track.stamp - lead.stamp) > DRIFT_S) track.goTo(lead.stamp);
      track.media.playbackRate = lead.media.playbackRate;
      track.play();
    };
    for (const event of ["play", "pause", "timeupdate"]) lead.media.addEventListener(event, follow);
    wanted.onchange = follow;
    this.root.append(track.media, element("label", {}, wanted, " Sound"));
  }
}
