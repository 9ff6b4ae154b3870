// Recording a take with the station's camera.

import { element, write } from "../dom.js";
import { button, notice } from "../shell.js";
import { card } from "./task.js";

const SEALED_MS = 600;

// `onChange` gets the name of the packet that is being recorded, or "" once that is over.
export function recorderCard(link, station, onChange) {
  let packet = "";
  const status = element("p", { role: "status" }), picture = element("div");
  const words = element("input", { maxlength: 500, autocomplete: "off", "aria-label": "Type what you are doing", placeholder: "Or type what you are doing" });
  const typing = element("form", { class: "row fill" }, words, element("button", {}, "Add narration"));
  typing.onsubmit = (event) => {
    event.preventDefault();
    if (words.value.trim()) station.send({ type: "say", text: words.value });
    words.value = "";
  };
  const record = button("Start recording", () => station.send({ type: packet ? "stop_capture" : "start_capture" }), { class: "primary" });
  const live = element("div", { class: "stack", hidden: "" }, picture, element("div", { class: "row ends" }, status, record), typing);
  const open = button("Record a take here", () => {
    showCamera();
    for (const device of ["camera", "microphone"]) station.switchOn(device);
    record.focus();
  });
  const help = element("p", { class: "hint" }, "Wait a few seconds, then do the job and say each step as you begin it: “now I fit the lid”. Three takes let it follow the steps by sight.");

  function showCamera() {
    station.borrowCamera(picture);
    [open.hidden, live.hidden] = [true, false];
  }

  function update(known) {
    const capture = known.connected && known.station?.capture, isRecording = capture?.status === "recording";
    const obstacle = obstacleTo(known, capture);
    write(status, obstacle || capture.problem || (isRecording ? "Recording" : "Ready to record"));
    write(record, isRecording ? "Stop recording" : "Start recording");
    status.className = isRecording ? "recording" : "";
    record.disabled = !isRecording && Boolean(obstacle);
    typing.hidden = !isRecording;
    const name = isRecording ? capture.packet.split("/").pop() : "";
    if (name === packet) return;
    packet = name;
    if (!name) return void setTimeout(() => onChange(""), SEALED_MS);
    if (link.root.isConnected) showCamera();
    link.call("PUT", ["recorded", name]).then(() => onChange(name), (error) => notice(error.message));
  }

  station.watch(link.root, update);
  return card("Record", help, open, live);
}

function obstacleTo(known, capture) {
  if (!known.connected) return "The station cannot be reached.";
  if (!capture) return "This station is not set up to record. Upload videos instead.";
  if (capture.status === "loading") return "The recorder is getting ready\u2026";
  return known.run?.status === "running" ? "A run is under way. Record when it has ended." : "";
}
