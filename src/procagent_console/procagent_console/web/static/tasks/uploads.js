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
  const isOfKind = (file, ...names) => limits.kinds.some((kind) => names.includes(kind.name) && kind.suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix)));
  let queue = Promise.resolve();

  function add(files) {
    for (const over of list.querySelectorAll(".refusal, .hint")) over.remove();
    // Videos go first, since a step file is for the video that was last added under its name.
    const videos = [...files].filter((file) => isOfKind(file, "video")), missing = new Set();
    for (const file of new Set([...videos, ...files])) {
      const row = list.appendChild(element("li", {}, `${file.name}: waiting`));
      const video = isOfKind(file, "step file", "subtitle file") && videoOf(file, videos);
      queue = queue.then(async () => {
        if (missing.has(video)) refuse(row, file, "Its video was not added.");
        else if (!(await upload(link, file, row))) missing.add(file);
        await onAdded();
      });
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

function videoOf(file, videos) {
  const stem = (video) => video.name.toLowerCase().replace(/[^.]*$/, "");
  return videos.filter((video) => file.name.toLowerCase().startsWith(stem(video))).sort((a, b) => stem(b).length - stem(a).length)[0];
}

function refuse(row, file, cause) {
  row.className = "refusal";
  row.textContent = `${file.name} was not added. ${cause}`;
}

// Gives the name that the file was kept under, if it was.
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
    const kept = request.response?.name;
    if (kept && kept !== file.name) Object.assign(row, { className: "hint", textContent: `${file.name} was added as ${kept}.` });
    else row.remove();
    return kept;
  } catch (error) {
    refuse(row, file, error.message);
  }
}
