// The buttons that move, add, split, merge and delete steps.

import { element } from "../dom.js";
import { button, confirm } from "../shell.js";
import { field, sentence } from "./task.js";

// `editor` is the StepsEditor. Whatever is typed in the step's form is saved first.
export function stepActions(editor) {
  const order = editor.task.steps.filter((step) => !step.undoes).map((step) => step.id), id = editor.selected;
  const place = order.indexOf(id), previous = order[place - 1], next = place < 0 ? undefined : order[place + 1];
  const title = (one) => `\u201c${sentence(editor.stepOf(one).fields.title)}\u201d`;

  function action(label, isPossible, work) {
    const act = async () => {
      if (!(await editor.save())) return;
      await work();
      editor.focusAction(label);
    };
    return button(label, act, isPossible ? {} : { disabled: "" });
  }

  function add() {
    const name = element("input", { autocomplete: "off", maxlength: 500 });
    return ask(`Add a step after ${title(id)}`, [field("Name of the new step", name)], "Add it", async () => {
      await editor.send({ edit: "add", step: id, title: name.value });
      editor.show(editor.task.steps[editor.task.steps.findIndex((step) => step.id === id) + 1].id);
    });
  }

  function split() {
    const { title: name, how } = editor.stepOf(id).fields;
    const titles = halves(name, /,? (?:and then|then|and) /), hows = halves(how, /(?<=[.!?])\s+/);
    const input = (tag, value) => Object.assign(element(tag), { value });
    const [names, texts] = [titles.map((one) => input("input", one)), hows.map((one) => input("textarea", one))];
    const fields = ["First", "Second"].flatMap((word, i) => [field(`${word} step's name`, names[i]), field(`${word} step's instruction`, texts[i])]);
    const values = (inputs) => inputs.map((one) => one.value);
    let was = { title: name, how };
    return ask(`Split ${title(id)}`, fields, "Split it", () => editor.send({ edit: "split", step: id, was, titles: values(names), hows: values(texts) }).catch((error) => {
      const theirs = error.status === 409 && editor.stepOf(id)?.fields;
      if (theirs) was = { title: theirs.title, how: theirs.how }; // the refusal shows them
      throw error;
    }));
  }

  async function merge() {
    const words = `${title(id)} and ${title(next)} become one step, with the words of both. Whatever it cannot keep is listed among the draft's changes.`;
    if (await confirm("Merge these steps?", words, "Merge them")) await editor.send({ edit: "merge", step: id, next });
  }

  async function remove() {
    const was = editor.stepOf(id).fields;
    if (!(await confirm(`Delete ${title(id)}?`, "What came after it will follow the step before.", "Delete it"))) return;
    await editor.send({ edit: "delete", step: id, was });
    editor.show(next ?? previous);
  }

  return [
    action("Move up", previous, () => editor.send({ edit: "swap", step: previous, next: id, moved: id })),
    action("Move down", next, () => editor.send({ edit: "swap", step: id, next, moved: id })),
    action("Add a step", place >= 0, add),
    action("Split", place >= 0, split),
    action("Merge with next", next, merge),
    action("Delete", true, remove),
  ];
}

function halves(text, separator) {
  const found = separator.exec(text);
  return found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text, ""];
}

// A dialog that stays open, with what was typed, until `work` succeeds or the person gives up.
function ask(title, fields, goAhead, work) {
  const refusal = element("p", { class: "refusal", role: "alert" }), go = element("button", { class: "primary" }, goAhead);
  const buttons = element("div", { class: "row ends" }, button("Cancel", () => dialog.close()), go);
  const form = element("form", { class: "stack" }, element("h2", {}, title), ...fields, refusal, buttons);
  const dialog = element("dialog", { "aria-label": title }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    go.disabled = true;
    await work().then(() => dialog.close(), (error) => (refusal.textContent = error.message));
    go.disabled = false;
  };
  document.getElementById("place").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.remove())));
}
