// A take's video, with its loading and failed states.

import { element } from "../dom.js";

export function player(link, name) {
  const video = element("video", { controls: "", playsinline: "", preload: "auto", "aria-label": "The take" });
  const state = element("p", { role: "status" }, "Getting the take ready\u2026");
  video.onloadeddata = () => (state.hidden = true);
  video.onerror = () => Object.assign(state, { hidden: false, textContent: "This take cannot be played." });
  video.src = `api/${link.path("videos", name)}`;
  return Object.assign(element("div", { class: "player" }, video, state), { video });
}
