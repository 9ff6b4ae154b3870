// What the runs have taught each task: learning now, accepting the proposal, and putting the earlier fit back.

import { element } from "../dom.js";
import { api, button, confirm, followJob, screen } from "../shell.js";
import { counted, label, table } from "./parts.js";

const remark = (...words) => element("p", { class: "remark" }, ...words);
const tasksLink = () => element("a", { href: "#tasks" }, "Tasks");

export async function learning() {
  const { tasks, least_runs } = await api("history/learning");
  if (!tasks.length) return element("p", { class: "card state" }, "This station has no task of its own yet. Make one under ", tasksLink(), ".");
  const introduction = remark("Runs that keep their pictures teach the camera to follow a task, so that people need not say \u201cdone\u201d. What it has learnt is called a fit. Nothing changes until you accept one.");
  return [introduction, ...tasks.map((task) => {
    const card = element("section", { class: "card column", tabindex: -1, "aria-label": task.name });
    card.append(...contents(card, task, least_runs, ""));
    return card;
  })];
}

function contents(card, task, leastRuns, news) {
  const title = element("h2", {}, task.name);
  if (task.problem) return [title, element("p", { class: "wrong" }, `This task cannot be read: ${task.problem}`)];
  const path = `history/learning/${task.key}`, work = element("div", { class: "actions" });

  async function reload(words) {
    await screen(card, async () => {
      const now = (await api("history/learning")).tasks.find((one) => one.key === task.key);
      return now ? contents(card, now, leastRuns, words) : remark("That task is no longer here.");
    });
    if (document.activeElement === document.body) card.focus({ preventScroll: true });
  }

  async function follow(success) {
    work.className = "column";
    for (const old of card.querySelectorAll(":scope > :is(.wrong, .news)")) old.remove(); // they were of the job before
    const job = await followJob(work, `${path}/job`).catch(() => ({})); // a station that was started anew has no such job
    if (card.isConnected) await reload({ done: success, cancelled: "It was cancelled." }[job.status] ?? "");
  }

  async function start(verb, success, body) {
    try {
      await api(`${path}/${verb}`, "POST", body);
    } catch (error) {
      if (error.status === 409) reload("");
      throw error;
    }
    await follow(success);
  }

  const { proposal, job } = task, canLearn = task.runs_with_pictures >= leastRuns;
  if (proposal && !proposal.refusal) {
    work.append(button("Accept", () => start("accept", "The task has the new fit, from its next run on.", { runs: proposal.runs }), { class: "primary" }));
  }
  work.append(button("Learn now", () => start("learn", "Learning has finished."), canLearn ? {} : { disabled: "" }));
  if (task.has_earlier_fit && !task.is_edited_since) {
    work.append(button("Put the earlier fit back", async () => {
      const words = "The task will be followed as it was before the last fit was accepted. Its runs stay, so it can learn again.";
      if (await confirm("Put the earlier fit back?", words, "Put it back")) await start("go-back", "The task has its earlier fit again.");
    }));
  }
  if (job?.status === "running") follow("It has finished.");
  return [
    element("div", { class: "heading" }, title, remark(`${task.steps_by_sight} of ${counted(task.steps, "step")} followed by sight`)),
    element("p", {}, `${counted(task.runs, "run")} on this station, ${task.runs_with_pictures} with pictures. `, ...(canLearn ? [] : howToGetPictures(task, leastRuns))),
    ...(task.moved_back.length ? [element("p", {}, element("b", {}, "Back on the person's word, "), `because people kept correcting the camera: ${task.moved_back.join("; ")}.`)] : []),
    ...(proposal ? [proposed(proposal)] : canLearn ? [remark("Nothing is proposed at present.")] : []),
    ...(task.is_edited_since ? [remark("The earlier fit cannot be put back: the task has been edited since, and that would lose the edits.")] : []),
    ...(job?.status === "failed" ? [element("p", { class: "wrong", role: "alert" }, job.error)] : []),
    ...(job?.warnings ?? []).map((text) => remark(text)),
    ...(news ? [element("p", { class: "news", role: "status" }, news)] : []),
    work,
  ];
}

function howToGetPictures(task, leastRuns) {
  const more = counted(leastRuns - task.runs_with_pictures, "more time"), need = `Learning takes ${leastRuns} with pictures. `;
  if (task.keeps_pictures) return [need, `Run it ${more}.`];
  return [need, "Open the task under ", tasksLink(), `, switch on \u201cKeep pictures of each run\u201d, and run it ${more}.`];
}

function proposed({ runs, refusal, steps }) {
  const figures = ({ by_sight, found, done, reported }) => {
    if (!by_sight) return "On the person's word";
    return element("span", {}, element("b", {}, "By sight: "), `${found} of ${done} found`, reported > found ? `, ${reported - found} counted wrongly` : "");
  };
  const withAdvice = steps.some((step) => step.advice);
  const rows = steps.map((step) => [step.title, figures(step.before), figures(step.after), ...(withAdvice ? [step.advice] : [])]);
  return element("div", {},
    label(`${refusal ? "Not offered" : "Proposed"}: a fit from ${counted(runs.length, "run")}`),
    element("p", {}, refusal),
    table("proposal", ["Step", "Now", "With this fit", ...(withAdvice ? ["Advice"] : [])], rows),
    remark("Each figure is from runs that the fit had not seen."));
}
