// The Tasks place. #tasks is the list, and #tasks/KEY/steps, /sources and /rehearse are one task's screens.

import { screen } from "../shell.js";
import { listScreen } from "./list.js";
import { rehearsalScreen } from "./rehearsal.js";
import { sourcesScreen } from "./sources.js";
import { stepsScreen } from "./steps.js";
import { TaskLink } from "./task.js";

const SCREENS = { sources: sourcesScreen, steps: stepsScreen, rehearse: rehearsalScreen };

export function show(root, [key, name], station) {
  if (!key) return screen(root, listScreen);
  const load = Object.hasOwn(SCREENS, name) ? SCREENS[name] : stepsScreen;
  screen(root, () => load(new TaskLink(decodeURIComponent(key), root), station));
}
