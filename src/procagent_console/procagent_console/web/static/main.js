// Joins the socket, the places and the person's input.

import { Controls } from "./controls.js";
import { $, clock, write } from "./dom.js";
import { Lending } from "./lending.js";
import { Link } from "./link.js";
import { Places } from "./places.js";
import { showReport } from "./report.js";
import { confirm, notice } from "./shell.js";
import * as view from "./view.js";

const STALE_MS = 4000, GIVE_UP_MS = 30000;
const known = { connected: false };
const watchers = new Map();
let staleTimer, giveUpTimer, began, wakeLock;

const parts = {
  page() {
    known.connected = true;
    clearTimeout(giveUpTimer);
    notice("");
    lending.connected();
    link.send({ type: "picture" });
  },
  access({ is_operator, operators_path }) {
    places.setOperator(is_operator);
    $("operators").hidden = is_operator;
    if (operators_path) $("operators").firstElementChild.href = operators_path;
  },
  run(run) {
    view.showRun(run, (text) => controls.giveValue(run.value.step, text));
    keepAwake();
  },
  station(station) {
    lending.show(station.devices, known.page);
    write($("blind"), station.devices.camera === null ? "Switch the camera on below" : "No picture");
  },
  elapsed_s: (seconds) => (began = seconds === null ? null : performance.now() - 1000 * seconds),
  identity: view.showIdentity,
  reference: view.showReference,
  talk: view.showTalk,
  advice: view.showAdvice,
  question(question) {
    view.showQuestion(question);
    controls.questionChanged();
  },
  trouble: view.showTrouble,
  report: (report) => showReport($("report"), report),
  still: () => lending.devices.camera.shoot(),
  refused: (text) => notice(text),
};

function start(task) {
  if (known.station.devices.camera === null && task.needs_camera) lending.offerAccepted();
  link.send({ type: "start", task: task.key, operator: $("operator").value, serial: $("serial").value });
}

function redraw() {
  view.showStatus(known, places.current);
  if (known.station) view.showStation(known.station, places.isOperator, start);
  for (const [root, watch] of watchers) root.isConnected ? watch(known) : watchers.delete(root);
}

const link = new Link({
  opened: () => $("lines").replaceChildren(), // a station that was started again numbers its lines anew
  part(name, content) {
    known[name] = content;
    parts[name]?.(content);
    redraw();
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
    redraw();
    notice(reason || "The station has stopped, or cannot be reached. This page keeps trying. If the station was started anew, open its new address.", true);
  },
});
const lending = new Lending(link, notice);
const controls = new Controls(link, known, () => places.current === "run");

// What the Tasks and History places can do with the live station.
const station = {
  send: (request) => link.send(request),
  // Calls `watch` with all that the console node has sent, now and on each change, while `root` is in the page.
  watch(root, watch) {
    watchers.set(root, watch);
    watch(known);
  },
  // The picture and the devices' switches. They go back to the Run place by themselves.
  borrowCamera: (parent) => parent.append($("camera")),
  switchOn: (device) => lending.switchOn(device),
};
const places = new Places(station, () => {
  if (places.current === "run") link.send({ type: "tasks" });
  redraw();
});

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

$("record").onclick = (event) => {
  if (event.detail > 1) return;
  const recording = known.station.capture.status === "recording";
  if (recording) $("record").dataset.stopping = "yes"; // the last words are waited for
  link.send({ type: recording ? "stop_capture" : "start_capture" });
  redraw();
};
$("acknowledge").onclick = () => link.send({ type: "acknowledge" });
$("offer").lastElementChild.onclick = () => lending.offerAccepted();
$("stop").onclick = async () => {
  const words = "Its record will list the steps that are not done, and you cannot carry on from here.";
  if (await confirm("End this run?", words, "End it", "Keep going")) link.send({ type: "stop" });
};
// A scanner ends what it has read with Enter.
$("operator").onkeydown = (event) => {
  if (event.key === "Enter") $("serial").select();
};
$("serial").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("tasks").querySelector("button:enabled")?.focus();
};
