"""The parts of the console's page, as JSON for view.js."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Any

from procagent_console.views.scene import Remark, Scene, title_of
from procagent_fsm.formats.task import Task, picture_of
from procagent_fsm.model.events import Countdown, Purpose
from procagent_fsm.model.procedure import Step
from procagent_fsm.model.values import Bounds, Choice, ValueSpec, written
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.io.images import data_url, encode_jpeg, fit_within, read_image
from procagent_runtime.io.text import listed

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
        "needs_camera": bool(scene.procedure and scene.procedure.needs_camera),
        "value": _value_field(scene, step) if step and checking and not checking.complete else None,
        "briefing": _briefing(step) if step and not headline.doubted else {},
        "countdowns": [
            _countdown(scene, one) for one in scene.countdowns if not (checking and _is_shown(one, checking.step))
        ],
        "steps": [
            {"title": title_of(row.step), "mark": row.mark, "done": row.done}
            | {"count": row.step.count, "optional": row.step.optional, "required": row.required}
            for row in scene.rows()
        ],
    }


def _briefing(step: Step) -> dict[str, Any]:
    """What is shown beside a step's instruction."""
    briefing, evidence = step.briefing, step.evidence
    wanted = [_limits(evidence.value)] if evidence and evidence.value and not evidence.by_hand else []
    return {
        "warnings": briefing.warnings,
        "Parts": briefing.parts,
        "Tools": briefing.tools,
        "Value": [*filter(None, wanted)],
    }


def _value_field(scene: Scene, step: Step) -> dict[str, Any] | None:
    """The field or the buttons with which the person gives the step's value, if they may."""
    if not (scene.state and step.evidence and step.evidence.by_hand and (value := step.evidence.value)):
        return None
    label = "Type or scan the code"
    if isinstance(value, Bounds):
        label = f"Value: {_limits(value)}" if value.can_fail else f"Value in {value.unit}" if value.unit else "Value"
    options = value.options if isinstance(value, Choice) else ()
    is_unsigned = isinstance(value, Bounds) and value.least >= 0  # a phone's number pad has no minus
    return {"step": step.id, "visit": scene.state.visit, "label": label, "options": options, "is_unsigned": is_unsigned}


def _limits(value: ValueSpec) -> str:
    if isinstance(value, Choice):
        return listed(value.options, "or")
    if not isinstance(value, Bounds):
        return ""
    least, most = (written(limit, value) if math.isfinite(limit) else "" for limit in (value.least, value.most))
    if least and most:
        return f"from {least} to {most}"
    return f"at least {least}" if least else f"at most {most}" if most else ""


def remark_view(remark: Remark | None) -> dict[str, str] | None:
    return {"id": str(remark.id), "text": remark.text} if remark else None


def _is_shown(countdown: Countdown, checked: str) -> bool:
    """Whether it is the timer that the step in hand already shows."""
    return countdown.purpose is Purpose.STEP and countdown.step == checked


def _countdown(scene: Scene, countdown: Countdown) -> dict[str, Any]:
    title = title_of(scene.procedure.step(countdown.step)) if scene.procedure and countdown.step else "Your timer"
    lead = "Deadline: " if countdown.purpose is Purpose.DEADLINE else ""
    return {"title": lead + title, "remaining_s": countdown.remaining_s}


def talk_view(scene: Scene) -> list[dict[str, Any]]:
    """The conversation."""
    return [vars(line) for line in scene.lines]


def task_view(key: str, entry: Task | str, obstacle: str) -> dict[str, Any]:
    """One entry in the list of tasks."""
    if isinstance(entry, str):
        return {"key": key, "name": "A task that cannot be read", "about": "", "obstacle": obstacle}
    procedure = entry.procedure
    count = sum(not step.is_removal for step in procedure.steps)
    facts = [f"{count} steps" if count > 1 else f"{count} step", _how_it_is_followed(entry)]
    if procedure.version > 1:
        facts.append(f"version {procedure.version}")
    if config_dir() in entry.path.parents:
        facts.append("an example")
    view = {"key": key, "name": procedure.name, "about": " \u00b7 ".join(facts), "obstacle": obstacle}
    return view | {"needs_camera": procedure.needs_camera or bool(procedure.keep)}


def _how_it_is_followed(task: Task) -> str:
    procedure = task.procedure
    if not procedure.needs_proposer:
        return "checked by the camera" if procedure.needs_camera else "on your word"
    seen = sum(step.is_watched and not task.fit.needs_word(step.id) for step in procedure.steps) if task.weights else 0
    if seen and task.warning:
        return "taught from drawn video"
    return f"{seen} by sight" if seen else "it asks about each"


@lru_cache(maxsize=8)
def reference_view(run_id: str, task_file: str, step: Step) -> str | None:
    """The step's reference picture as a data URL, if it has one.

    `run_id` only keys the cache, so that each run reads the picture anew.
    """
    path = picture_of(Path(task_file), step)
    try:
        return data_url(encode_jpeg(fit_within(read_image(path), SIDE), 80)) if path else None
    except InputError:
        return None
