// The switches with which the person lends this browser's devices to the station.

import { Camera, Loudspeaker, Microphone } from "./devices.js";
import { $ } from "./dom.js";

const CAUSES = {
  NotAllowedError: "allow it in the browser's settings for this page",
  NotFoundError: "this browser has none",
  NotReadableError: "another program is using it",
};

export class Lending {
  constructor(link, showNotice) {
    Object.assign(this, { link, showNotice, held: new Set() });
    this.devices = { camera: new Camera(link), microphone: new Microphone(link), loudspeaker: new Loudspeaker() };
    for (const name in this.devices) {
      this.control(name).onchange = () => this.apply(name);
      this.set(name, false); // a browser may restore the switches after a reload, but not the devices
    }
  }

  control(name) {
    return $(`lend-${name}`).querySelector("input, select");
  }

  mode(name) {
    const control = this.control(name);
    return name === "camera" ? control.value !== "off" && control.value : control.checked;
  }

  set(name, mode) {
    Object.assign(this.control(name), name === "camera" ? { value: mode || "off" } : { checked: mode });
  }

  async apply(name) {
    const mode = this.mode(name);
    sessionStorage[name] = mode || "";
    this.devices[name].stop();
    this.held.delete(name);
    this.link.send({ type: "lend", device: name, on: Boolean(mode) });
    try {
      if (mode) await this.devices[name].start(mode, () => this.giveUp(name, `The ${name} has stopped.`));
    } catch (error) {
      if (error.name !== "AbortError") this.giveUp(name, `The ${name} cannot be used: ${CAUSES[error.name] ?? error.message}.`);
    }
  }

  switchOn(name) {
    if ($(`lend-${name}`).hidden || this.mode(name)) return;
    this.set(name, name === "camera" ? sessionStorage.camera || "live" : true);
    this.apply(name);
  }

  // The camera, and whatever else this tab had lent before it was reloaded.
  offerAccepted() {
    for (const name in this.devices) if (name === "camera" || sessionStorage[name]) this.switchOn(name);
  }

  giveUp(name, why) {
    this.set(name, false);
    this.apply(name);
    if (why) this.showNotice(why);
  }

  connected() {
    this.held.clear();
    for (const name in this.devices) if (this.mode(name)) this.link.send({ type: "lend", device: name, on: true });
  }

  switchOff() {
    for (const name in this.devices) this.giveUp(name);
  }

  show(lenders, page) {
    $("devices").hidden = !Object.keys(lenders).length;
    for (const name in this.devices) {
      $(`lend-${name}`).hidden = !(name in lenders);
      if (lenders[name] === page) this.held.add(name);
      else if (lenders[name] && this.held.has(name)) this.giveUp(name, `Another page has taken over the ${name}.`);
    }
  }
}
