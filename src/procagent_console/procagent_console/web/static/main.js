// Joins the socket, the view and the person's input.

import { $, clock, write } from "./dom.js";
import { Lending } from "./lending.js";
import { Link } from "./link.js";
import { showReport } from "./report.js";
import * as view from "./view.js";

const NOTICE_MS = 10000, STALE_MS = 4000, GIVE_UP_MS = 30000;
const known = { connected: false };
let noticeTimer, staleTimer, giveUpTimer, began, wakeLock;

function showNotice(text, lasting = false) {
  clearTimeout(noticeTimer);
  $("notice").hidden = !text;
  write($("notice"), text);
  if (!lasting) noticeTimer = setTimeout(() => ($("notice").hidden = true), NOTICE_MS);
}

const parts = {
  page() {
    known.connected = true;
    clearTimeout(giveUpTimer);
    showNotice("");
    lending.connected();
    link.send({ type: "picture" });
  },
  run(run) {
    view.showRun(run);
    keepAwake();
  },
  station(station) {
    view.showStation(station, (task) => link.send({ type: "start", task }));
    lending.show(station.devices, known.page);
    write($("blind"), station.devices.camera === null ? "Switch the camera on below" : "No picture");
  },
  elapsed_s: (seconds) => (began = seconds === null ? null : performance.now() - 1000 * seconds),
  reference: view.showReference,
  talk: view.showTalk,
  question: view.showQuestion,
  trouble: view.showTrouble,
  report: (report) => showReport($("report"), report),
  still: () => lending.devices.camera.shoot(),
  refused: (text) => showNotice(text),
};

const link = new Link({
  opened: () => $("lines").replaceChildren(), // a station that was started again numbers its lines anew
  part(name, content) {
    known[name] = content;
    parts[name]?.(content);
    view.showStatus(known);
  },
  picture(jpeg) {
    view.showPicture(jpeg);
    $("picture").classList.remove("stale");
    clearTimeout(staleTimer);
    staleTimer = setTimeout(() => $("picture").classList.add("stale"), STALE_MS);
    requestAnimationFrame(() => link.send({ type: "picture" })); // a hidden page stops asking
  },
  sound: (samples, rate) => lending.devices.loudspeaker.play(samples, rate),
  closed(reason) {
    if (known.connected) giveUpTimer = setTimeout(() => lending.switchOff(), GIVE_UP_MS);
    known.connected = false;
    began = null;
    view.showStatus(known);
    showNotice(reason || "ProcAgent has stopped, or cannot be reached. After a new start, open the address that it prints.", true);
  },
});
const lending = new Lending(link, showNotice);

// The person's hands are busy, so nothing else would keep a phone's screen on.
async function keepAwake() {
  if (known.run?.status !== "running") wakeLock?.then((lock) => lock?.release());
  wakeLock = known.run?.status !== "running" ? null : wakeLock ?? navigator.wakeLock?.request("screen").catch(() => null);
}
document.onvisibilitychange = () => {
  wakeLock = null;
  if (!document.hidden) keepAwake();
};

setInterval(() => write($("elapsed"), began == null ? "" : clock((performance.now() - began) / 1000)), 500);

for (const button of document.querySelectorAll("[data-say]")) {
  button.onclick = () => link.send({ type: "say", text: button.dataset.say });
}
$("record").onclick = () => link.send({ type: known.station.capture.status === "recording" ? "stop_capture" : "start_capture" });
$("acknowledge").onclick = () => link.send({ type: "acknowledge" });
$("stop").onclick = () => {
  $("confirm").returnValue = "";
  $("confirm").showModal();
};
$("confirm").onclose = () => $("confirm").returnValue === "end" && link.send({ type: "stop" });
$("ask").onsubmit = (event) => {
  event.preventDefault();
  const text = $("words").value.trim().toWellFormed?.() ?? $("words").value.trim();
  if (!text || !link.open) return;
  link.send({ type: "say", text });
  $("words").value = "";
};

function holdTalk(on) {
  if ($("talk-button").hidden || $("talk-button").classList.contains("danger") === on) return;
  $("talk-button").className = on ? "danger" : "primary";
  link.send({ type: "talk", on });
}
$("talk-button").onpointerdown = () => holdTalk(true);
window.onpointerup = window.onpointercancel = window.onblur = () => holdTalk(false);
document.onkeyup = (event) => {
  if (event.key.toLowerCase() === "t") holdTalk(false);
};

document.onkeydown = (event) => {
  if (event.key === "Escape" && event.target === $("words")) $("words").blur();
  const busy = event.target.matches("#words, select") || $("confirm").open;
  if (busy || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "t") holdTalk(true);
  const shortcuts = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const target = shortcuts.find((one) => one.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
  if (target && !target.closest("[hidden]")) {
    event.preventDefault();
    target === $("words") ? target.focus() : target.click();
  }
};
