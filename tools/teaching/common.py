"""Teaching and tracking as the commands do them, in this process."""

from collections.abc import Sequence
from pathlib import Path

from procagent.datasets.step_files import Span
from procagent.offline.inputs import observe_spans
from procagent.teaching.takes import load_takes
from procagent.teaching.teacher import teach
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task import Task
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Event
from procagent_runtime.models.profiles import load_profile


def taught(paths: Sequence[Path], out: Path, furniture: str = "") -> Task:
    """The task that `procagent teach` drafts from these takes."""
    teach(load_takes(paths, "", furniture, ""), out.name, out, load_profile("cpu"), shots=64, clips=0)
    return load_task(out)


def follow(task: Task, spans: Sequence[Span]) -> list[Event]:
    """The events of following a step file, with nobody answering."""
    run = Run(task, Tracking(), (0.0,) * len(task.procedure.steps), "step_files")
    return [event for seen in observe_spans(task.procedure, list(spans)) for event in run.observe(seen)] + run.end()
