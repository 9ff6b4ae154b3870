"""A task, a recording or a step file in the form that the cores get them from the live graph."""

from collections.abc import Iterator, Sequence

from procagent.datasets.step_files import Span, labels_at_rate
from procagent_fsm.formats.task import Task
from procagent_fsm.model.observations import Observation, Vote
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.text.removals import step_removed_by
from procagent_perception.frames import Frame, as_published
from procagent_perception.proposer.proposer import ProposerTask
from procagent_perception.proposer.vote import Majority, WindowVote
from procagent_perception.sources.source import Source
from procagent_runtime.models.profiles import Profile

STEP_FILE_FPS = 25


def proposer_task_of(task: Task) -> ProposerTask:
    """What the proposer needs to know of the task."""
    procedure, watching = task.procedure, task.procedure.watching
    looks = (*(step.looks_like for step in procedure.steps), watching.nothing_looks_like)
    return ProposerTask(procedure.ids, looks, watching.crop, watching.window_s, task.weights)


def recorded_frames(source: Source, profile: Profile) -> Iterator[Frame]:
    """A recording's frames as the camera node would publish them, with time counted from the first."""
    origin_s = None
    for frame in as_published(source.read(profile.camera.width), profile.camera):
        origin_s = frame.t_s if origin_s is None else origin_s
        yield Frame(frame.t_s - origin_s, frame.pixels)


def observe_spans(procedure: Procedure, spans: Sequence[Span], vote: WindowVote | None = None) -> Iterator[Observation]:
    """A step file as the observations of a recognizer that is always certain."""
    vote = vote or WindowVote(procedure.watching.window_s)
    size = len(procedure.labels)
    certain: dict[int | None, tuple[float, ...]] = {i: (0.0,) * i + (1.0,) + (0.0,) * (size - i) for i in range(size)}
    certain[None] = (0.0,) * size + (1.0,)
    meanings = {
        label: (certain[procedure.label_index(label)], procedure.labelled(label), step_removed_by(procedure, label))
        for label in ("", *(s.label for s in spans))
    }
    for t_s, label in labels_at_rate(spans, STEP_FILE_FPS):
        scores, step, removed = meanings[label]
        yield Observation(t_s, scores, to_vote(vote.add(t_s, step)), () if removed is None else ((removed, 1.0),))


def to_vote(majority: Majority | None) -> Vote | None:
    return Vote(majority.step, majority.share, majority.window_start_s) if majority else None
