// The buttons of a run, the keys that work them, and the boxes for words and values.

import { $ } from "./dom.js";

const SETTLING_MS = 600; // a press this soon after a question came or went was meant for what stood before
const BURST_MS = 80; // a barcode scanner types faster than this, and a person does not press keys for buttons so fast
const TYPING = "input:not([type=checkbox]), select, textarea";

export class Controls {
  constructor(link, known, isOnShow) {
    Object.assign(this, { link, known, isOnShow, changed: -SETTLING_MS, burst: "" });
    for (const button of document.querySelectorAll("[data-control]")) {
      button.onclick = (event) => event.detail < 2 && this.press(button.dataset.control);
    }
    $("ask").onsubmit = (event) => this.submit(event, $("words"), (text) => link.send({ type: "say", text }));
    $("value").onsubmit = (event) => this.submit(event, $("value-text"), (text) => this.giveValue(known.run.value.step, text));
    $("talk-button").onpointerdown = () => this.holdTalk(true);
    window.onpointerup = window.onpointercancel = window.onblur = () => this.holdTalk(false);
    document.onkeyup = (event) => {
      if (event.key?.toLowerCase() === "t") this.holdTalk(false);
    };
    document.onkeydown = (event) => this.onKey(event);
  }

  press(control) {
    this.link.send({ type: "control", control, question: this.known.question?.id ?? "" });
  }

  giveValue(step, text) {
    this.link.send({ type: "value", step, text });
  }

  questionChanged() {
    const id = this.known.question?.id;
    if (id !== this.question) Object.assign(this, { question: id, changed: performance.now() });
  }

  // The box keeps the keyboard, or the next letters would be taken for buttons.
  submit(event, box, send) {
    event.preventDefault();
    box.focus();
    const text = box.value.trim().toWellFormed?.() ?? box.value.trim();
    if (!text || !this.link.open) return;
    send(text);
    box.value = "";
  }

  holdTalk(on) {
    if ($("talk-button").hidden || $("talk-button").classList.contains("danger") === on) return;
    $("talk-button").className = on ? "danger" : "primary";
    this.link.send({ type: "talk", on });
  }

  onKey(event) {
    if (!event.key || !this.isOnShow() || $("confirm").open || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape" && event.target.matches(TYPING)) event.target.blur();
    const isLetter = event.key.length === 1;
    if (!isLetter && shortcut(event.key)) {
      event.preventDefault(); // a pedal works wherever the keyboard's place is
      if (!event.repeat && performance.now() - this.changed > SETTLING_MS) shortcut(event.key).click();
    } else if (event.key === "Enter" && this.burst.length > 1) {
      event.preventDefault();
      this.scanned(this.burst);
    } else if (isLetter && !event.repeat && !event.target.matches(TYPING)) {
      this.onLetter(event);
    }
  }

  // A letter counts only if it comes alone.
  onLetter(event) {
    if (event.key === "/" && !this.burst) {
      event.preventDefault();
      return $("words").focus();
    }
    if (event.key.toLowerCase() === "t" && !this.burst) this.holdTalk(true);
    if (this.burst) event.preventDefault(); // a space in a code would press the button that has the keyboard
    clearTimeout(this.burstTimer);
    this.burst += event.key;
    this.burstTimer = setTimeout(() => {
      if (this.burst.length === 1) shortcut(this.burst.toLowerCase())?.click();
      this.burst = "";
    }, BURST_MS);
  }

  scanned(code) {
    this.burst = "";
    if (!$("step").hidden && this.known.run.value) this.giveValue(this.known.run.value.step, code);
    else if (!$("choose").hidden) $("serial").value = code;
  }
}

// The first on show, so an open question comes before the controls.
function shortcut(key) {
  const buttons = [...document.querySelectorAll("button[aria-keyshortcuts]")];
  return buttons.find((one) => one.ariaKeyShortcuts.split(" ").includes(key) && !one.closest("[hidden]"));
}
