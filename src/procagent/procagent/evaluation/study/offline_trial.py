"""One trial without ROS: the shipped cores follow a case on the recording's own clock, with the simulated user."""

import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from procagent.evaluation.scoring.trial import Trial
from procagent.jobs.progress import note
from procagent.offline.playback import Playback
from procagent_fsm.engine.run import Tracking
from procagent_fsm.model.events import Event
from procagent_fsm.model.refusal import Refused
from procagent_fsm.trackers.belief.tuning import Tuning
from procagent_perception.sources.source import Source
from procagent_runtime.host import jetson
from procagent_runtime.host.paths import on_jetson

from .cases import Case
from .metered_models import MeteredModels
from .offline_agent import OfflineAgent, open_dialogue
from .questions import Timetable
from .simulated import SimulatedUser, simulated_verifier

SHORT_S = 10.0  # an input that ends this long before its labels gets a warning


@dataclass(frozen=True)
class Conditions:
    """What is the same for every trial of a study."""

    user: bool = True  # whether questions are answered
    verifier: float | None = None  # how often a simulated one is right
    strictness: float = 0.5


def follow(
    case: Case,
    models: MeteredModels,
    conditions: Conditions,
    agent: OfflineAgent | None,
    due: Timetable,
    tuning: Tuning | None = None,
) -> Trial:
    """Follow a case, and put the questions that are `due` to the agent.

    Frames go on being judged after the run has ended, so ending early is no way to score well.
    """
    playback, trial, user = _playback(case, models, conditions, tuning), Trial(), SimulatedUser(case.truth)
    run, waiting = playback.run, deque(due)
    dialogue = open_dialogue(case.task, run.state()) if waiting else None
    models.proposer_s = models.verifier_s = 0.0

    def record(events: Iterable[Event]) -> None:
        for event in events:
            trial.events.append(event)
            user.hear(event)
            if dialogue:
                dialogue.on_event(event)

    started_s = time.perf_counter()
    for observation in playback.observations():
        trial.see(observation)
        record(playback.take(observation))
        if conditions.user and (reply := user.reply(observation.t_s)):
            with suppress(Refused):  # the question has lapsed
                record(run.answer(*reply))
        while agent and dialogue and waiting and waiting[0][0] <= observation.t_s:
            dialogue.on_state(run.state())
            trial.answers.append(agent.ask(waiting.popleft()[1], observation.t_s, dialogue, playback.recent))
    record(run.end())
    if trial.length_s < case.length_s - SHORT_S:
        note(f"warning: {case.name} ends at {trial.length_s:.0f} s, and its labels at {case.length_s:.0f} s")
    trial.checks, trial.failures = playback.checks, playback.failures
    trial.length_s = max(trial.length_s, case.length_s)
    trial.costs = {"memory_gb": psutil.Process().memory_info().rss / 1e9}
    if isinstance(case.given, Source):
        spent_s = models.proposer_s + models.verifier_s
        trial.costs |= {"prediction_s": spent_s / max(1, trial.votes), "model_load": spent_s / max(1.0, trial.length_s)}
    else:
        trial.costs["wall_s"] = time.perf_counter() - started_s
    if on_jetson():
        trial.costs |= jetson.read_board()
    return trial


def _playback(case: Case, models: MeteredModels, conditions: Conditions, tuning: Tuning | None) -> Playback:
    settings, stand_in = models.profile.verifier, None
    if accuracy := conditions.verifier:
        trust = {"earned": 2 * accuracy - 1, "always": 1.0, "never": 0.0}[settings.consulted]
        verify = simulated_verifier(case.truth, accuracy, settings.frames, Path(case.group).name)
        stand_in = (trust,) * len(case.task.procedure.steps), verify
    tracking = Tracking.of(models.profile, "", conditions.strictness)
    return Playback(models, tracking, case.given, stand_in=stand_in, tuning=tuning)
