"""The parts of the console's page, as JSON for view.js."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from procagent_console.views.scene import Scene, title_of
from procagent_fsm.formats.task import Task, reference_images
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import data_url, encode_jpeg, fit_within, read_image

SIDE = 640


def run_view(scene: Scene) -> dict[str, Any]:
    """The headline, the timer and the list of steps."""
    headline, state, upcoming = scene.headline(), scene.state, scene.upcoming()
    checking = state.checking if state and scene.status == "running" else None
    step, busy = headline.step, bool(state and (state.in_hand or checking))
    how = ""
    if step and not headline.doubted:
        how = step.knowledge.how or (step.evidence.enter if step.evidence else "")
    return {
        "status": scene.status,
        "task": scene.procedure.name if scene.procedure else "",
        "paused": bool(state and state.paused),
        "lead": headline.lead,
        "title": headline.title,
        "count": headline.count,
        "how": how,
        "then": title_of(upcoming) if upcoming and busy and not headline.doubted else "",
        "seen": (checking.problem or ("" if checking.timer else checking.answer)) if checking else "",
        "timer": vars(checking.timer) if checking and checking.timer else None,
        "steps": [
            {"title": title_of(row.step), "mark": row.mark, "done": row.done}
            | {"count": row.step.count, "optional": row.step.optional}
            for row in scene.rows()
        ],
    }


def talk_view(scene: Scene) -> list[dict[str, Any]]:
    """The conversation."""
    return [vars(line) for line in scene.lines]


def task_view(key: str, entry: Task | str, obstacle: str) -> dict[str, Any]:
    """One entry in the list of tasks."""
    if isinstance(entry, str):
        return {"key": key, "name": "Cannot be read", "about": "", "obstacle": obstacle}
    procedure = entry.procedure
    count = len(procedure.steps)
    facts = ["Guide" if procedure.guide else "Task", f"{count} steps" if count > 1 else f"{count} step"]
    if entry.warning:
        facts.append("not trained on your camera")
    return {"key": key, "name": procedure.name, "about": " \u00b7 ".join(facts), "obstacle": obstacle}


@lru_cache(maxsize=8)
def reference_view(run_id: str, task_file: str, step: str) -> str | None:
    """The step's reference picture as a data URL, if it has one.

    `run_id` only keys the cache, so that each run reads the picture anew.
    """
    path = reference_images(Path(task_file)).get(step)
    try:
        return data_url(encode_jpeg(fit_within(read_image(path), SIDE), 80)) if path else None
    except InputError:
        return None
