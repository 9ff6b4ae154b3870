// Choosing or dropping files, and sending them one by one with their progress.

import { element } from "../dom.js";
import { button } from "../shell.js";
import { card, sentence } from "./task.js";

const size = (bytes) => (bytes >= 1e9 ? `${bytes / 1e9} GB` : `${bytes / 1e6} MB`);

export function uploadCard(link, limits, onAdded) {
  const input = element("input", { type: "file", multiple: "", accept: limits.kinds.flatMap((kind) => kind.suffixes).join() });
  const zone = element("label", { class: "drop" }, element("b", {}, "Add files"), element("span", { "aria-hidden": "true" }, "Choose them, or drop them here"), input);
  const list = element("ul", { class: "stack", "aria-live": "polite" });
  const kinds = limits.kinds.map((kind) => element("li", {}, element("b", {}, `${sentence(kind.name)}s`), ` up to ${size(kind.most_bytes)}: ${kind.suffixes.join(" ")}`));
  const more = `One document and up to ${limits.most_files} other files, while ${size(limits.free_bytes)} of the disk stays free. Name a step file or subtitles after their video.`;
  let queue = Promise.resolve();

  function add(files) {
    for (const refused of list.querySelectorAll(".refusal")) refused.remove();
    for (const file of [...files]) {
      const row = list.appendChild(element("li", {}, `${file.name}: waiting`));
      queue = queue.then(() => upload(link, file, row)).then(() => onAdded());
    }
  }
  input.onchange = () => {
    add(input.files);
    input.value = "";
  };
  zone.ondragover = (event) => event.preventDefault();
  zone.ondrop = (event) => {
    event.preventDefault();
    add(event.dataTransfer.files);
  };
  const made = card("Upload", zone, list, element("ul", { class: "limits" }, ...kinds, element("li", {}, more)));
  return Object.assign(made, { finished: () => queue });
}

async function upload(link, file, row) {
  const request = new XMLHttpRequest(), bar = element("progress", { max: file.size || 1, value: 0, "aria-label": `Upload of ${file.name}` });
  try {
    await link.call("POST", ["sources"], { name: file.name, size: file.size });
    row.replaceChildren(element("div", { class: "row ends" }, file.name, button("Cancel", () => request.abort())), bar);
    await new Promise((resolve, reject) => {
      request.upload.onprogress = (event) => (bar.value = event.loaded);
      request.onload = () => (request.status === 200 ? resolve() : reject(new Error(request.response?.error ?? "The station could not take it.")));
      request.onerror = () => reject(new Error("The upload was cut off. Add it again."));
      request.onabort = resolve;
      request.responseType = "json";
      request.open("PUT", `api/${link.path("sources")}?name=${encodeURIComponent(file.name)}`);
      request.send(file);
    });
    row.remove();
  } catch (error) {
    row.className = "refusal";
    row.textContent = `${file.name} was not added. ${error.message}`;
  }
}
